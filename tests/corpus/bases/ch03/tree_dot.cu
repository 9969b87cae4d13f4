#include "chapters/ch03/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

// Enough to fill a card. Each further block would be one more rounding of the
// ever larger total.
constexpr std::size_t max_blocks = 4096;

__global__ void dot(const float* a, const float* b, float* result,
                    std::size_t n) {
  extern __shared__ float partial_sums[];
  const unsigned thread = threadIdx.x;

  // A thread with no elements still fills its slot, with 0.
  float sum = 0;
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + thread;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = first; i < n; i += stride) sum += a[i] * b[i];
  partial_sums[thread] = sum;

  // Each level folds the upper half of the sums onto the lower half.
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    // The sums that this level reads were written by other threads.
    __syncthreads();
    if (thread < half) partial_sums[thread] += partial_sums[thread + half];
  }

  if (thread == 0) atomicAdd(result, partial_sums[0]);
}

}  // namespace

void tree_dot(const float* a, const float* b, float* result, std::size_t n,
              int block_size, cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(float), stream));
  if (n == 0) return;
  const std::size_t blocks = min(ceil_div(n, block_size), max_blocks);
  const std::size_t shared_bytes = block_size * sizeof(float);
  dot<<<blocks, block_size, shared_bytes, stream>>>(a, b, result, n);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
