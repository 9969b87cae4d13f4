// One table for each block, single bytes, and one atomic for a run of equal values.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

__global__ void count_runs(const std::uint8_t* values, std::uint32_t* bins, unsigned n) {
  __shared__ unsigned table[256];
  table[threadIdx.x] = 0;
  __syncthreads();
  unsigned value = 0;
  unsigned run = 0;
  for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
    const unsigned next = values[i];
    if (next != value) {
      atomicAdd(&table[value], run);
      value = next;
      run = 0;
    }
    ++run;
  }
  atomicAdd(&table[value], run);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], table[threadIdx.x]);
}

__global__ void clear(std::uint32_t* bins) { bins[threadIdx.x] = 0; }

}  // namespace

void histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
               cudaStream_t stream) {
  clear<<<1, 256, 0, stream>>>(bins);
  count_runs<<<min(n / 256 + 1, std::size_t{2048}), 256, 0, stream>>>(values, bins, n);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
