// The runtime's functions that allocate and free memory.
#include <fmt/format.h>

#include <cstring>

#include "common/simulator/api/resources.hpp"
#include "common/simulator/include/sim/device.hpp"
#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/limits.hpp"
#include "common/simulator/runtime/memory.hpp"
#include "common/simulator/runtime/queue.hpp"

using namespace sim;

namespace {

std::size_t free_bytes() {
  std::size_t used = 0;
  for (const Region* region : live_regions()) used += region->allocated;
  return device_memory_bytes - std::min(used, device_memory_bytes);
}

void* allocate_for_program(Space space, std::size_t bytes, const char* function) {
  if (bytes == 0) return nullptr;
  if (bytes > free_bytes()) {
    throw Refusal{cudaErrorMemoryAllocation, fmt::format("{} bytes is more than is free", bytes)};
  }
  Region& region = allocate(space, bytes, fmt::format("the buffer from {}", function));
  // Host code that was not compiled for the simulator writes these unseen.
  region.starts_initialised = space != Space::device;
  std::memset(region.start, 0xff, bytes);  // NaN, and quicker than poison()
  acquire(region.start, counted(bytes, "byte") + " of memory");
  counts.bytes_allocated += bytes;
  return region.start;
}

cudaError_t allocate_now(const char* function, Space space, void** pointer, std::size_t bytes) {
  return api(function, [&] {
    refuse_during_capture();
    *pointer = allocate_for_program(space, bytes, function);
  });
}

Region& take_back(void* pointer, bool pinned) {
  Region* region = region_at(pointer);
  if (region != nullptr && (region->space == Space::pinned) != pinned) {
    throw Refusal{cudaErrorInvalidValue,
                  "pinned memory goes to cudaFreeHost, the rest to cudaFree"};
  }
  if (region != nullptr && !region->freed && region->element_size != 0 && !is_alive(pointer)) {
    throw Refusal{cudaErrorInvalidValue, fmt::format("this code did not allocate {}", region->name),
                  "foreign-free"};
  }
  if (region == nullptr || !relinquish(pointer)) {
    throw Refusal{cudaErrorInvalidValue, "the pointer was not allocated, or is freed already"};
  }
  return *region;
}

cudaError_t free_now(const char* function, void* pointer, bool pinned) {
  return api(function, [&] {
    if (pointer == nullptr) return;
    refuse_during_capture();
    Region& region = take_back(pointer, pinned);
    finish_everything();
    release(region);
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate_now(__func__, Space::device, pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  constexpr std::size_t alignment = 512;
  *pitch = (width + alignment - 1) / alignment * alignment;
  return allocate_now(__func__, Space::device, pointer, *pitch * height);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate_now(__func__, Space::managed, pointer, bytes);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate_now(__func__, Space::pinned, pointer, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate_now("cudaMallocHost", Space::pinned, pointer, bytes);
}

cudaError_t cudaFree(void* pointer) { return free_now(__func__, pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return free_now(__func__, pointer, true); }

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return api(__func__, [&] {
    *pointer = allocate_for_program(Space::device, bytes, "cudaMallocAsync");
    // The memory is ready at once here, but the stream still has to be waited for.
    if (!capture_of(stream))
      enqueue(stream, {"cudaMallocAsync", current_trace(), [] { return 0.0; }});
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&] {
    if (pointer == nullptr) return;
    Region& region = take_back(pointer, false);
    if (capture_of(stream)) return;  // the graph owns it now, and uses it at every launch
    enqueue(stream, {"cudaFreeAsync", current_trace(), [&region] {
                       release(region);
                       return 0.0;
                     }});
  });
}

// Registered memory goes on behaving as pageable memory, whose copies are the more synchronous.
cudaError_t cudaHostRegister(void* pointer, std::size_t /*bytes*/, unsigned /*flags*/) {
  // Trying is a fair way to learn that memory is pinned already, so this error is no hazard.
  if (region_at(pointer) != nullptr) return last_error = cudaErrorInvalidValue;
  return api(__func__, [&] {
    if (is_alive(pointer)) {
      throw Refusal{cudaErrorHostMemoryAlreadyRegistered,
                    "the memory was registered before, and never unregistered"};
    }
    acquire(pointer, "a registration of host memory");
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&] {
    if (region_at(pointer) != nullptr)
      throw Refusal{cudaErrorInvalidValue, "it was allocated, not registered"};
    if (!relinquish(pointer))
      throw Refusal{cudaErrorHostMemoryNotRegistered, "it is not registered"};
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned /*flags*/) {
  if (region_at(pointer) == nullptr) unsupported("mapping registered memory into a kernel");
  return api(__func__, [&] { *device_pointer = pointer; });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&] {
    *attributes = {};
    const Region* region = region_at(pointer);
    if (region == nullptr || region->space != Space::device) {
      attributes->hostPointer = const_cast<void*>(pointer);
    }
    if (region == nullptr) return;
    attributes->devicePointer = const_cast<void*>(pointer);
    attributes->type = region->space == Space::pinned    ? cudaMemoryTypeHost
                       : region->space == Space::managed ? cudaMemoryTypeManaged
                                                         : cudaMemoryTypeDevice;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return api(__func__, [&] {
    *available = free_bytes();
    *total = device_memory_bytes;
  });
}

// Managed memory never moves here, so advice about where it should be changes nothing.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void*, std::size_t, cudaMemLocation, unsigned,
                                 cudaStream_t) {
  return api(__func__);
}
cudaError_t cudaMemAdvise(const void*, std::size_t, cudaMemoryAdvise, cudaMemLocation) {
  return api(__func__);
}
#else
cudaError_t cudaMemPrefetchAsync(const void*, std::size_t, int, cudaStream_t) {
  return api(__func__);
}
cudaError_t cudaMemAdvise(const void*, std::size_t, cudaMemoryAdvise, int) { return api(__func__); }
#endif
