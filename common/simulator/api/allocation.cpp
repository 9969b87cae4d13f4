// The runtime's functions that allocate and free memory.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::size_t pitch_alignment = 512;

cudaError_t allocate(const char* function, Space space, void** pointer, std::size_t bytes,
                     OptionalStream stream = {}) {
  return api(function, [&] {
    if (pointer == nullptr)
      throw ApiError{cudaErrorInvalidValue,
                     "it is given null, and not the address (&) of a pointer"};
    *pointer = driver().allocate(function, space, bytes, stream);
  });
}

cudaError_t release(const char* function, void* pointer, bool is_pinned,
                    OptionalStream stream = {}) {
  return api(function, [&] { driver().free(pointer, is_pinned, stream); });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate(__func__, Space::device, pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = width + -width % pitch_alignment;
  return allocate(__func__, Space::device, pointer, *pitch * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  *pitched = {nullptr, extent.width + -extent.width % pitch_alignment, extent.width, extent.height};
  return allocate(__func__, Space::device, &pitched->ptr,
                  pitched->pitch * extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate(__func__, Space::managed, pointer, bytes);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate(__func__, Space::pinned, pointer, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}

cudaError_t cudaFree(void* pointer) { return release(__func__, pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return release(__func__, pointer, true); }

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return allocate(__func__, Space::device, pointer, bytes, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return release(__func__, pointer, false, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int /*device*/) {
  return api(__func__, [&] { *pool = static_cast<cudaMemPool_t>(as_pointer(1)); });  // the only one
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int number) {
  return cudaDeviceGetDefaultMemPool(pool, number);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return api(__func__, [&] { driver().create(NewRegistration{pointer, bytes}); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return destroy(__func__, ObjectKind::registration, pointer);
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* pointer, unsigned /*flags*/) {
  return api(__func__, [&] {
    if (!driver().space_at(pointer))
      throw ApiError{cudaErrorInvalidValue, "the memory is not pinned"};
    *device_pointer = pointer;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&] {
    *attributes = {};
    const std::optional<Space> space = driver().space_at(pointer);
    if (!space || space == Space::pinned || space == Space::managed)
      attributes->hostPointer = const_cast<void*>(pointer);
    if (!space) return;
    attributes->devicePointer = const_cast<void*>(pointer);
    attributes->type = space == Space::pinned    ? cudaMemoryTypeHost
                       : space == Space::managed ? cudaMemoryTypeManaged
                                                 : cudaMemoryTypeDevice;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return api(__func__, [&] {
    *available = driver().info().free_bytes;
    *total = driver().info().card.memory_bytes;
  });
}
