#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int warp_size = 32;
constexpr int block_size = 128;
constexpr int rows_per_block = block_size / warp_size;
constexpr unsigned all_lanes = 0xffffffff;

// In both of these, every lane gets the answer.
__device__ float warp_max(float mine) {
  for (int gap = warp_size / 2; gap > 0; gap /= 2) {
    mine = fmaxf(mine, __shfl_xor_sync(all_lanes, mine, gap));
  }
  return mine;
}

__device__ float warp_sum(float mine) {
  for (int gap = warp_size / 2; gap > 0; gap /= 2) {
    mine += __shfl_xor_sync(all_lanes, mine, gap);
  }
  return mine;
}

__global__ void softmax_rows(const float* in, float* out, int rows,
                             int columns) {
  const std::size_t row =
      std::size_t{blockIdx.x} * rows_per_block + threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (row >= rows) return;  // a whole warp leaves, so no shuffle lacks a lane
  in += row * columns;
  out += row * columns;

  float largest = -INFINITY;
  for (int c = lane; c < columns; c += warp_size) {
    largest = fmaxf(largest, in[c]);
  }
  largest = warp_max(largest);

  // The row has a finite value, so `largest` is finite. No term is then above
  // 1, and one of them is 1: the sum can be neither infinite nor 0.
  float sum = 0;
  for (int c = lane; c < columns; c += warp_size) {
    sum += __expf(in[c] - largest);
  }
  const float scale = 1 / warp_sum(sum);

  for (int c = lane; c < columns; c += warp_size) {
    out[c] = __expf(in[c] - largest) * scale;
  }
}

}  // namespace

void softmax(const float* in, float* out, int rows, int columns,
             cudaStream_t stream) {
  if (rows == 0) return;  // a launch needs at least one block
  softmax_rows<<<ceil_div(rows, rows_per_block), block_size, 0, stream>>>(
      in, out, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
