#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

using Sum = std::uint32_t;

// A block takes a tile, and each of its warps takes `rows` rows of 32 elements.
constexpr int block_size = 256;
constexpr int warps = block_size / 32;
constexpr int rows = 16;
constexpr int tile_size = block_size * rows;
constexpr unsigned all_lanes = 0xffffffff;

// The index of this thread's element in one of its warp's rows.
__device__ std::size_t index_in(int row) {
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  return std::size_t{blockIdx.x} * tile_size + (warp * rows + row) * 32 + lane;
}

// The sum of the values of this lane and all lower ones.
__device__ Sum warp_scan(Sum value) {
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    const Sum lower = __shfl_up_sync(all_lanes, value, gap);
    if (threadIdx.x % 32 >= gap) value += lower;
  }
  return value;
}

// The sum of the totals of all earlier warps. Lane 31 brings its warp's total.
__device__ Sum sum_before_warp(Sum warp_total) {
  __shared__ Sum warp_totals[warps];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x % 32 == 31) warp_totals[warp] = warp_total;
  __syncthreads();  // each warp reads what the earlier ones wrote
  Sum before = 0;
  for (int other = 0; other < warp; ++other) before += warp_totals[other];
  return before;
}

__global__ void sum_tiles(const Sum* in, Sum* totals, std::size_t n) {
  Sum sum = 0;
  for (int row = 0; row < rows; ++row) {
    sum += index_in(row) < n ? in[index_in(row)] : 0;
  }
  sum = warp_scan(sum);
  sum += sum_before_warp(sum);
  if (threadIdx.x == block_size - 1) totals[blockIdx.x] = sum;
}

// `out` may be `in`, since a thread stores only where it has loaded.
__global__ void scan_tiles(const Sum* in, Sum* out, std::size_t n,
                           const Sum* scanned_totals) {
  // All the loads come first, so that they are under way together.
  Sum values[rows];
  for (int row = 0; row < rows; ++row) {
    values[row] = index_in(row) < n ? in[index_in(row)] : 0;
  }

  Sum carry = 0;
  for (Sum& value : values) {
    value = carry + warp_scan(value);
    carry = __shfl_sync(all_lanes, value, 31);
  }

  Sum before = sum_before_warp(carry);
  if (blockIdx.x > 0) before += scanned_totals[blockIdx.x - 1];
  for (int row = 0; row < rows; ++row) {
    if (index_in(row) < n) out[index_in(row)] = before + values[row];
  }
}

void launch(const Sum* in, Sum* out, std::size_t n, Sum* totals,
            cudaStream_t stream) {
  const std::size_t tiles = ceil_div(n, tile_size);
  if (tiles > 1) {
    sum_tiles<<<tiles, block_size, 0, stream>>>(in, totals, n);
    // The same problem, but far smaller. Its own totals go after these.
    launch(totals, totals, tiles, totals + tiles, stream);
  }
  scan_tiles<<<tiles, block_size, 0, stream>>>(in, out, n, totals);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
          void* scratch, cudaStream_t stream) {
  if (n > 0) launch(in, out, n, static_cast<Sum*>(scratch), stream);
}

}  // namespace workbook
