#include <curand_kernel.h>

#include "chapters/ch05/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int blocks_per_multiprocessor = 8;

__device__ bool is_hit(float x, float y) { return x * x + y * y <= 1; }

__global__ void count_hits(unsigned long long* hits, std::uint64_t samples,
                           std::uint64_t seed) {
  const std::uint64_t first =
      std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;

  // Philox gives four draws at a time, which make a pair of samples.
  unsigned long long count = 0;
  for (std::uint64_t pair = first; 2 * pair < samples; pair += stride) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, 0, 4 * pair, &state);
    const float4 draws = curand_uniform4(&state);
    if (is_hit(draws.x, draws.y)) ++count;
    // An odd number of samples ends in half a pair.
    if (2 * pair + 1 < samples && is_hit(draws.z, draws.w)) ++count;
  }

  // Whole numbers add up exactly in any order, so atomics lose nothing.
  for (int distance = 16; distance > 0; distance /= 2) {
    count += __shfl_down_sync(0xffffffff, count, distance);
  }
  if (threadIdx.x % 32 == 0) atomicAdd(hits, count);
}

}  // namespace

void monte_carlo_pi(unsigned long long* hits, std::uint64_t samples,
                    std::uint64_t seed, cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(hits, 0, sizeof *hits, stream));
  const std::size_t resident =
      blocks_per_multiprocessor * multiprocessor_count();
  const std::size_t blocks = min(samples / 2 / block_size + 1, resident);
  count_hits<<<blocks, block_size, 0, stream>>>(hits, samples, seed);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
