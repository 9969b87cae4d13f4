// A tree up and down in shared memory. The tiles are scanned first, and get their offsets later.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr unsigned threads = 128;
constexpr unsigned tile = 2 * threads;

__global__ void scan_alone(const unsigned* in, unsigned* out, std::size_t n, unsigned* totals) {
  __shared__ unsigned slots[tile];
  const std::size_t start = std::size_t{blockIdx.x} * tile;
  for (unsigned k = threadIdx.x; k < tile; k += threads)
    slots[k] = start + k < n ? in[start + k] : 0;
  for (unsigned gap = 1; gap < tile; gap *= 2) {
    __syncthreads();
    const unsigned k = (threadIdx.x + 1) * 2 * gap - 1;
    if (k < tile) slots[k] += slots[k - gap];
  }
  for (unsigned gap = tile / 4; gap > 0; gap /= 2) {
    __syncthreads();
    const unsigned k = (threadIdx.x + 1) * 2 * gap - 1;
    if (k + gap < tile) slots[k + gap] += slots[k];
  }
  __syncthreads();
  for (unsigned k = threadIdx.x; k < tile && start + k < n; k += threads) out[start + k] = slots[k];
  if (threadIdx.x == 0) totals[blockIdx.x] = slots[tile - 1];
}

__global__ void add_offsets(unsigned* out, std::size_t n, const unsigned* totals) {
  const std::size_t i = std::size_t{blockIdx.x + 1} * tile + threadIdx.x;
  if (i < n) out[i] += totals[blockIdx.x];
}

}  // namespace

void scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n, void* scratch,
          cudaStream_t stream) {
  if (n == 0) return;
  auto* totals = static_cast<unsigned*>(scratch);
  const std::size_t tiles = ceil_div(n, tile);
  scan_alone<<<tiles, threads, 0, stream>>>(in, out, n, totals);
  if (tiles > 1) {
    scan(totals, totals, tiles, totals + tiles, stream);
    add_offsets<<<tiles - 1, tile, 0, stream>>>(out, n, totals);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
