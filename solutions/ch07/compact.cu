#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

using Count = std::uint32_t;

// A block takes a tile, and each of its warps takes `rows` rows of 32 values.
constexpr int block_size = 512;
constexpr int warps = block_size / 32;
constexpr int rows = 16;
constexpr int tile_size = block_size * rows;
constexpr unsigned all_lanes = 0xffffffff;

// Loads this thread's value in each row, and returns how many of them are kept.
// Past the end it takes the threshold itself, which is not kept.
__device__ Count load(const float* in, std::size_t n, float threshold,
                      float (&values)[rows]) {
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const std::size_t first =
      std::size_t{blockIdx.x} * tile_size + warp * rows * 32 + lane;
  Count kept = 0;
  for (int row = 0; row < rows; ++row) {
    const std::size_t i = first + row * 32;
    values[row] = i < n ? in[i] : threshold;
    kept += values[row] > threshold;
  }
  return kept;
}

// The sum of the counts of this thread and all earlier ones in its block.
__device__ Count block_scan(Count count) {
  __shared__ Count warp_totals[warps];
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    const Count lower = __shfl_up_sync(all_lanes, count, gap);
    if (lane >= gap) count += lower;
  }
  if (lane == 31) warp_totals[warp] = count;
  __syncthreads();  // each warp reads what the earlier ones wrote
  for (unsigned other = 0; other < warp; ++other) count += warp_totals[other];
  return count;
}

__global__ void count_tiles(const float* in, std::size_t n, float threshold,
                            Count* counts) {
  float values[rows];
  const Count kept = block_scan(load(in, n, threshold, values));
  if (threadIdx.x == block_size - 1) counts[blockIdx.x] = kept;
}

// One block replaces each tile's count by the sum of the counts before it.
__global__ void scan_counts(Count* counts, std::size_t tiles, Count* total) {
  __shared__ Count passed_on;
  Count carry = 0;
  for (std::size_t first = 0; first < tiles; first += block_size) {
    const std::size_t tile = first + threadIdx.x;
    const Count own = tile < tiles ? counts[tile] : 0;
    const Count sum = carry + block_scan(own);
    if (tile < tiles) counts[tile] = sum - own;
    if (threadIdx.x == block_size - 1) passed_on = sum;
    __syncthreads();  // the carry is ready, and block_scan may be called again
    carry = passed_on;
  }
  if (threadIdx.x == 0) *total = carry;
}

__global__ void scatter(const float* in, float* out, std::size_t n,
                        float threshold, const Count* tile_starts) {
  float values[rows];
  const Count own = load(in, n, threshold, values);
  // All that comes before lane 0 belongs to earlier warps.
  const Count before_warp = __shfl_sync(all_lanes, block_scan(own) - own, 0);

  const unsigned lower_lanes = (1u << (threadIdx.x % 32)) - 1;
  Count row_start = tile_starts[blockIdx.x] + before_warp;
  for (const float value : values) {
    const bool is_kept = value > threshold;
    const unsigned votes = __ballot_sync(all_lanes, is_kept);
    if (is_kept) out[row_start + __popc(votes & lower_lanes)] = value;
    row_start += __popc(votes);
  }
}

}  // namespace

void compact(const float* in, float* out, std::uint32_t* count, std::size_t n,
             float threshold, void* scratch, cudaStream_t stream) {
  // An empty input gets a tile too, so that its count is stored.
  const std::size_t tiles = n == 0 ? 1 : ceil_div(n, tile_size);
  Count* counts = static_cast<Count*>(scratch);
  count_tiles<<<tiles, block_size, 0, stream>>>(in, n, threshold, counts);
  scan_counts<<<1, block_size, 0, stream>>>(counts, tiles, count);
  scatter<<<tiles, block_size, 0, stream>>>(in, out, n, threshold, counts);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
