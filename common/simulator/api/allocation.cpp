// The runtime's functions that allocate and free memory.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::size_t pitch_alignment = 512;

struct PinnedFlags {
  std::map<Address, unsigned> by_start;
};

void allocate(const char* function, Space space, void** pointer, std::size_t bytes) {
  refuse_if(pointer == nullptr, "it is given null, and not the address (&) of a pointer");
  *pointer = driver().allocate(function, space, bytes, {});
}

// Returns the pitch.
std::size_t allocate_rows(const char* function, void** pointer, std::size_t width,
                          std::size_t rows) {
  refuse_negative_size(width, cudaErrorMemoryAllocation);
  const std::size_t pitch = rows == 0 ? 0 : width + -width % pitch_alignment;
  std::size_t bytes = 0;
  refuse_if(__builtin_mul_overflow(pitch, rows, &bytes), "its size does not fit in 64 bits",
            cudaErrorMemoryAllocation);
  allocate(function, Space::device, pointer, bytes);
  return pitch;
}

// With unified addressing, all pinned memory is mapped.
void keep_flags(const void* start, unsigned flags) {
  until_reset<PinnedFlags>().by_start[address_of(start)] = flags | cudaHostAllocMapped;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return api(__func__, [&] { allocate("cudaMalloc", Space::device, pointer, bytes); });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  return api(__func__, [&] {
    std::size_t& result = given(pitch);
    result = allocate_rows("cudaMallocPitch", pointer, width, height);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  return api(__func__, [&] {
    given(pitched) = {nullptr, 0, extent.width, extent.height};
    pitched->pitch =
        allocate_rows("cudaMalloc3D", &pitched->ptr, extent.width, extent.height * extent.depth);
  });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return api(__func__, [&] {
    refuse_if(flags != cudaMemAttachGlobal && flags != cudaMemAttachHost,
              "its flags must be cudaMemAttachGlobal or cudaMemAttachHost");
    allocate("cudaMallocManaged", Space::managed, pointer, bytes);
  });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
  return api("cudaMallocHost", [&] {
    require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    allocate("cudaMallocHost", Space::pinned, pointer, bytes);
    keep_flags(*pointer, flags);
  });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFree(void* pointer) {
  return api(__func__, [&] {
    driver().free(pointer, false, {});
    return_to_pool(pointer);
    forget_advice(pointer);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api(__func__, [&] {
    driver().free(pointer, true, {});
    until_reset<PinnedFlags>().by_start.erase(address_of(pointer));
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                             cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    if ((flags & cudaHostRegisterIoMemory) != 0) throw Unsupported{"the memory of other devices"};
    driver().create(NewRegistration{pointer, bytes});
    keep_flags(pointer, flags & cudaHostRegisterPortable);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return destroy(__func__, ObjectKind::registration, pointer);
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return api(__func__, [&] {
    const auto memory = driver().memory_at(pointer);
    if (!memory || memory->space != Space::pinned)
      throw ApiError{cudaErrorInvalidValue, "the memory is not pinned"};
    given(flags) = until_reset<PinnedFlags>().by_start[memory->range.start];
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, 0);
    const auto memory = driver().memory_at(pointer);
    refuse_if(!memory || memory->space == Space::device, "the memory is not pinned");
    given(device_pointer) = pointer;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&] {
    given(attributes) = {};
    const auto memory = driver().memory_at(pointer);
    attributes->type = !memory                           ? cudaMemoryTypeUnregistered
                       : memory->space == Space::pinned  ? cudaMemoryTypeHost
                       : memory->space == Space::managed ? cudaMemoryTypeManaged
                                                         : cudaMemoryTypeDevice;
    attributes->device = memory ? 0 : cudaInvalidDeviceId;
    if (memory) attributes->devicePointer = const_cast<void*>(pointer);
    if (attributes->type != cudaMemoryTypeDevice)
      attributes->hostPointer = const_cast<void*>(pointer);
  });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return api(__func__, [&] {
    give_if_asked(available, driver().info().free_bytes);
    give_if_asked(total, driver().info().card.memory_bytes);
  });
}
