// The tile waits in shared memory. One thread looks back, at flags that fences keep behind the
// sums.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr unsigned threads = 128;
constexpr unsigned each = 15;
constexpr unsigned tile_size = threads * each;

struct Status {
  unsigned flag;     // how many of the sums are there
  unsigned sums[2];  // the tile's own, and the running one
};

__device__ void publish(Status& status, unsigned which, unsigned sum) {
  status.sums[which] = sum;
  __threadfence();
  atomicExch(&status.flag, which + 1);
}

__device__ unsigned look_back(Status* statuses, unsigned tile, unsigned total) {
  publish(statuses[tile], 0, total);
  unsigned before = 0;
  for (unsigned other = tile, flag = 0; other > 0 && flag != 2; --other) {
    Status& status = statuses[other - 1];
    while ((flag = *static_cast<volatile unsigned*>(&status.flag)) == 0) __nanosleep(20);
    __threadfence();
    before += status.sums[flag - 1];
  }
  publish(statuses[tile], 1, before + total);
  return before;
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, std::size_t n, unsigned* tickets,
                           Status* statuses) {
  __shared__ unsigned slots[tile_size];
  __shared__ unsigned sums[threads];
  __shared__ unsigned tile;
  __shared__ unsigned before;
  const unsigned t = threadIdx.x;
  if (t == 0) tile = atomicInc(tickets, ~0u);
  __syncthreads();
  const std::size_t start = std::size_t{tile} * tile_size;
  for (unsigned k = t; k < tile_size; k += threads) slots[k] = start + k < n ? in[start + k] : 0;
  __syncthreads();
  unsigned sum = 0;
  for (unsigned k = t * each; k < (t + 1) * each; ++k) slots[k] = sum += slots[k];
  for (unsigned gap = 1; gap < threads; gap *= 2) {
    sums[t] = sum;
    __syncthreads();
    if (t >= gap) sum += sums[t - gap];
    __syncthreads();
  }
  sums[t] = sum - slots[(t + 1) * each - 1];
  if (t == threads - 1) before = look_back(statuses, tile, sum);
  __syncthreads();
  for (unsigned k = t; k < tile_size && start + k < n; k += threads)
    out[start + k] = before + sums[k / each] + slots[k];
}

}  // namespace

void fast_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n, void* scratch,
               cudaStream_t stream) {
  if (n == 0) return;
  const std::size_t tiles = ceil_div(n, tile_size);
  auto* statuses = static_cast<Status*>(scratch);
  CUDA_CHECK(cudaMemsetAsync(statuses, 0, (tiles + 1) * sizeof(Status), stream));
  scan_tiles<<<tiles, threads, 0, stream>>>(in, out, n, &statuses[tiles].flag, statuses);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
