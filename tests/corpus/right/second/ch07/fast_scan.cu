// No tickets: a cooperative launch keeps every block resident, and each takes tiles in turn.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned each = 24;
constexpr unsigned tile_size = threads * each;

using Status = unsigned long long;

__global__ void scan_tiles(const unsigned* in, unsigned* out, std::size_t n, Status* statuses) {
  __shared__ unsigned warp_totals[threads / 32];
  __shared__ unsigned before_tile;
  for (std::size_t tile = blockIdx.x; tile * tile_size < n; tile += gridDim.x) {
    const std::size_t first = tile * tile_size + threadIdx.x * each;
    unsigned sums[each];
    unsigned own = 0;
    for (unsigned k = 0; k < each; ++k) sums[k] = own += first + k < n ? in[first + k] : 0;
    unsigned through = own;
    for (unsigned gap = 1; gap < 32; gap *= 2) {
      const unsigned lower = __shfl_up_sync(~0u, through, gap);
      if (threadIdx.x % 32 >= gap) through += lower;
    }
    if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = through;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / 32; ++warp) through += warp_totals[warp];
    if (threadIdx.x == threads - 1) {
      Status seen = tile == 0;
      while (seen == 0) seen = atomicOr(&statuses[tile - 1], 0);
      before_tile = static_cast<unsigned>(seen >> 1);
      atomicExch(&statuses[tile], Status{before_tile + through} << 1 | 1);
    }
    __syncthreads();
    for (unsigned k = 0; k < each && first + k < n; ++k)
      out[first + k] = before_tile + through - own + sums[k];
  }
}

}  // namespace

void fast_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n, void* scratch,
               cudaStream_t stream) {
  if (n == 0) return;
  int resident = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, scan_tiles, threads, 0));
  const std::size_t tiles = ceil_div(n, tile_size);
  const std::size_t room = resident * multiprocessor_count();
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, tiles * sizeof(Status), stream));
  void* arguments[] = {static_cast<void*>(&in), static_cast<void*>(&out), &n,
                       static_cast<void*>(&scratch)};
  CUDA_CHECK(
      cudaLaunchCooperativeKernel(scan_tiles, min(tiles, room), threads, arguments, 0, stream));
}

}  // namespace workbook
