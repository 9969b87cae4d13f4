// The runtime's functions that allocate and free memory.
#include <fmt/format.h>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::size_t pitch_alignment = 512;

std::size_t free_bytes() {
  return device().card.memory_bytes -
         std::min(device().context.memory.bytes_in_use(), device().card.memory_bytes);
}

Region* allocate(Space space, std::size_t bytes, const char* function) {
  if (bytes == 0) return nullptr;
  Memory& memory = device().context.memory;
  Region* region = bytes > free_bytes()
                       ? nullptr
                       : memory.allocate(space, bytes, fmt::format("the buffer from {}", function));
  if (region == nullptr && bytes <= free_bytes() && memory.only_reserves())
    throw Unsupported{"room to reserve so much memory"};
  refuse_negative_size(bytes, cudaErrorMemoryAllocation);
  if (region == nullptr)
    throw ApiError{cudaErrorMemoryAllocation, fmt::format("{} bytes is more than is free", bytes)};
  region->origin = host_trace();
  device().resources.acquire(as_pointer(region->start), counted(bytes, "byte") + " of memory");
  device().tell<&Observer::on_allocate>(*region);
  return region;
}

void* start_of(const Region* region) {
  return region == nullptr ? nullptr : as_pointer(region->start);
}

void refuse_null(void** pointer) {
  if (pointer != nullptr) return;
  throw ApiError{cudaErrorInvalidValue, "it is given null, and not the address (&) of a pointer"};
}

cudaError_t allocate_now(const char* function, Space space, void** pointer, std::size_t bytes) {
  return api(function, [&] {
    refuse_null(pointer);
    device().captures.refuse_unless_relaxed();
    *pointer = start_of(allocate(space, bytes, function));
  });
}

Region& take_back(void* pointer, bool is_pinned) {
  Region* region = device().region_at(pointer);
  if (region != nullptr && region->is_registered) region = nullptr;
  if (region != nullptr && (region->space == Space::pinned) != is_pinned) {
    throw ApiError{cudaErrorInvalidValue,
                   "pinned memory goes to cudaFreeHost, the rest to cudaFree"};
  }
  Resources& resources = device().resources;
  if (region != nullptr && !region->freed && region->is_described && !resources.is_alive(pointer)) {
    throw ApiError{cudaErrorInvalidValue,
                   fmt::format("this code did not allocate {}", region->name), Code::foreign_free};
  }
  if (region == nullptr || !resources.relinquish(pointer)) {
    throw ApiError{cudaErrorInvalidValue, "the pointer was not allocated, or is freed already"};
  }
  region->disposal = host_trace();
  return *region;
}

void release(Region& region) {
  device().tell<&Observer::on_free>(region);
  device().context.memory.release(region);
}

cudaError_t free_now(const char* function, void* pointer, bool is_pinned) {
  return api(function, [&] {
    if (pointer == nullptr) return;
    device().captures.refuse_unless_relaxed();
    Region& region = take_back(pointer, is_pinned);
    if (!region.is_stream_ordered) device().queue.finish_everything();
    release(region);
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate_now(__func__, Space::device, pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = width + -width % pitch_alignment;
  return allocate_now(__func__, Space::device, pointer, *pitch * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  *pitched = {nullptr, extent.width + -extent.width % pitch_alignment, extent.width, extent.height};
  return allocate_now(__func__, Space::device, &pitched->ptr,
                      pitched->pitch * extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate_now(__func__, Space::managed, pointer, bytes);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate_now(__func__, Space::pinned, pointer, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}

cudaError_t cudaFree(void* pointer) { return free_now(__func__, pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return free_now(__func__, pointer, true); }

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return api(__func__, [&] {
    refuse_null(pointer);
    Region* region = allocate(Space::device, bytes, "cudaMallocAsync");
    if (region != nullptr) region->is_stream_ordered = true;
    *pointer = start_of(region);
    // The memory is ready at once here, but the stream still has to be waited for.
    if (!device().capture_of(stream))
      device().enqueue(stream,
                       {operation_of("cudaMallocAsync"), [](const Operation&) { return 0.0; }});
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&] {
    if (pointer == nullptr) return;
    Region& region = take_back(pointer, false);
    if (device().capture_of(stream)) return;  // the graph owns it now, and uses it at every launch
    device().enqueue(stream, {operation_of("cudaFreeAsync"), [&region](const Operation&) {
                                release(region);
                                return 0.0;
                              }});
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  const ReentrancyGuard guard;
  Memory& memory = device().context.memory;
  const Region* known = memory.overlapping(address_of(pointer), bytes);
  // Trying is a fair way to learn that memory is pinned already, so this error is no hazard.
  if (known != nullptr && !known->is_registered) return last_error = cudaErrorInvalidValue;
  return api(__func__, [&] {
    if (pointer == nullptr || bytes == 0 || addresses::is_device(address_of(pointer))) {
      throw ApiError{cudaErrorInvalidValue, "it is given no host memory"};
    }
    if (known != nullptr) {
      throw ApiError{cudaErrorHostMemoryAlreadyRegistered,
                     "the memory was registered before, and never unregistered"};
    }
    memory.adopt(pointer, bytes, "the registered memory").origin = host_trace();
    device().resources.acquire(pointer, "a registration of host memory");
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&] {
    Region* region = device().region_at(pointer);
    if (region != nullptr && !region->is_registered)
      throw ApiError{cudaErrorInvalidValue, "it was allocated, not registered"};
    if (region == nullptr || !device().resources.relinquish(pointer)) {
      throw ApiError{cudaErrorHostMemoryNotRegistered, "it is not registered"};
    }
    region->disposal = host_trace();
    device().queue.finish_everything();
    release(*region);
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned /*flags*/) {
  return api(__func__, [&] {
    if (device().region_at(pointer) == nullptr)
      throw ApiError{cudaErrorInvalidValue, "the memory is not pinned"};
    *device_pointer = pointer;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&] {
    *attributes = {};
    const Region* region = device().region_at(pointer);
    if (region == nullptr || region->is_on_host())
      attributes->hostPointer = const_cast<void*>(pointer);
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
    *total = device().card.memory_bytes;
  });
}
