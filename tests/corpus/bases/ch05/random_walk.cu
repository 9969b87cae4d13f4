#include <curand_kernel.h>

#include "chapters/ch05/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 128;

__global__ void seed_states(curandState* states, unsigned walkers,
                            std::uint64_t seed) {
  const unsigned w = blockIdx.x * blockDim.x + threadIdx.x;
  if (w >= walkers) return;
  // One seed, and a subsequence each: those lie 2^67 draws apart, whereas
  // neighbouring seeds give streams that resemble each other.
  curand_init(seed, w, 0, &states[w]);
}

__global__ void walk(curandState* states, int* positions, unsigned walkers,
                     int steps) {
  const unsigned w = blockIdx.x * blockDim.x + threadIdx.x;
  if (w >= walkers) return;
  // Work on copies in registers, not on global memory at every step.
  curandState state = states[w];
  int position = positions[w];
  for (int step = 0; step < steps; ++step) {
    position += curand(&state) % 2 == 1 ? 1 : -1;
  }
  positions[w] = position;
  // Without this, the next call would draw the same numbers again.
  states[w] = state;
}

}  // namespace

void seed_walkers(curandState* states, int walkers, std::uint64_t seed,
                  cudaStream_t stream) {
  if (walkers == 0) return;
  const std::size_t blocks = ceil_div(walkers, block_size);
  seed_states<<<blocks, block_size, 0, stream>>>(states, walkers, seed);
  CUDA_CHECK(cudaGetLastError());
}

void random_walk(curandState* states, int* positions, int walkers, int steps,
                 cudaStream_t stream) {
  if (walkers == 0) return;
  const std::size_t blocks = ceil_div(walkers, block_size);
  walk<<<blocks, block_size, 0, stream>>>(states, positions, walkers, steps);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
