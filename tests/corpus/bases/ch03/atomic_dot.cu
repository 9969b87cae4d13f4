#include "chapters/ch03/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;

__global__ void dot(const float* a, const float* b, float* result,
                    std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // With a plain +=, two threads could read the same old value, and one of
  // their products would be lost.
  atomicAdd(result, a[i] * b[i]);
}

}  // namespace

void atomic_dot(const float* a, const float* b, float* result, std::size_t n,
                cudaStream_t stream) {
  // No thread can do this: another block may have started adding already.
  CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(float), stream));
  if (n == 0) return;
  dot<<<ceil_div(n, block_size), block_size, 0, stream>>>(a, b, result, n);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
