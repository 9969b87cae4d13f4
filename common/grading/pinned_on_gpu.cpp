// With a GPU, the runner can use pinned and managed memory only if it is shared memory. The
// linker's
// --wrap option sends these calls here. Managed memory is pinned too, so it never moves to the
// card.
#include <cuda_runtime_api.h>

#include "common/course/runner/protocol.hpp"
#include "common/grading/remote/shared_memory.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

decltype(cudaFree) __real_cudaFree;
decltype(cudaFreeHost) __real_cudaFreeHost;

cudaError_t __wrap_cudaMallocHost(void** pointer, std::size_t bytes) {
  if (pointer == nullptr) return cudaErrorInvalidValue;
  *pointer = bytes == 0 ? nullptr : grading::remote::allocate_pages(bytes);
  if (*pointer == nullptr) return bytes == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
  return cudaHostRegister(*pointer, bytes, cudaHostRegisterMapped);
}

cudaError_t __wrap_cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return __wrap_cudaMallocHost(pointer, bytes);
}

cudaError_t __wrap_cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return __wrap_cudaMallocHost(pointer, bytes);
}

cudaError_t __wrap_cudaFreeHost(void* pointer) {
  if (!runner::shared::pinned.holds(sim::address_of(pointer))) return __real_cudaFreeHost(pointer);
  cudaError_t error = cudaDeviceSynchronize();
  if (error == cudaSuccess) error = cudaHostUnregister(pointer);
  if (error == cudaSuccess) grading::remote::free_pages(pointer);
  return error;
}

cudaError_t __wrap_cudaFree(void* pointer) {
  return runner::shared::pinned.holds(sim::address_of(pointer)) ? __wrap_cudaFreeHost(pointer)
                                                                : __real_cudaFree(pointer);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
