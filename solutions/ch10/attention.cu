// A warp takes one query, and the block goes through the keys 32 at a time, so
// each lane scores one key. The softmax is online: the weights are relative to
// the largest score so far, and when that grows, the sums so far shrink.
#include <cmath>

#include "chapters/ch10/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int tile_queries = 16;
constexpr int tile_keys = warp_size;
constexpr int block_size = tile_queries * warp_size;

// Copies the rows from `first` on, with zeros beyond the last. The spare column
// puts the rows in different banks.
template <int width, int rows>
__device__ void stage(float (&tile)[rows][width + 1], const __half* matrix,
                      int first, int length) {
  for (int i = threadIdx.x; i < rows * width; i += block_size) {
    const bool is_inside = first + i / width < length;
    tile[i / width][i % width] =
        is_inside ? __half2float(matrix[first * width + i]) : 0;
  }
}

template <int width>
__global__ void __launch_bounds__(block_size)
    attend(const __half* q, const __half* k, const __half* v, __half* out,
           int length, bool causal) {
  __shared__ float queries[tile_queries][width + 1];
  __shared__ float keys[tile_keys][width + 1];
  __shared__ float values[tile_keys][width + 1];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int tiles = ceil_div(length, tile_queries);
  const int head_start = blockIdx.x / tiles * length * width;
  const int top = blockIdx.x % tiles * tile_queries;
  const int query = top + warp;
  stage<width>(queries, q + head_start, top, length);

  constexpr int held = width / warp_size;  // the columns lane, lane + 32, ...
  float sums[held] = {};
  float largest = -INFINITY;
  float total = 0;  // of the weights
  const int end = causal ? min(top + tile_queries, length) : length;
  for (int start = 0; start < end; start += tile_keys) {
    stage<width>(keys, k + head_start, start, length);
    stage<width>(values, v + head_start, start, length);
    __syncthreads();  // each warp reads what all the warps have staged

    float score = 0;
    for (int c = 0; c < width; ++c) score += queries[warp][c] * keys[lane][c];
    const int key = start + lane;
    const bool is_visible = key < length && (!causal || key <= query);
    score = is_visible ? score * rsqrtf(width) : -INFINITY;

    // Every query sees key 0, so `grown` is finite from the first round on.
    const float grown = fmaxf(largest, warp_max(score));
    const float shrink = __expf(largest - grown);
    const float weight = __expf(score - grown);
    largest = grown;
    total = total * shrink + warp_sum(weight);
    for (float& sum : sums) sum *= shrink;
    for (int j = 0; j < tile_keys; ++j) {
      const float weight_j = __shfl_sync(all_lanes, weight, j);
      for (int i = 0; i < held; ++i) {
        sums[i] += weight_j * values[j][lane + i * warp_size];
      }
    }
    __syncthreads();  // the next round overwrites the tiles
  }

  if (query >= length) return;  // only now, because of the barriers
  for (int i = 0; i < held; ++i) {
    out[head_start + query * width + lane + i * warp_size] = sums[i] / total;
  }
}

}  // namespace

void attention(const __half* q, const __half* k, const __half* v, __half* out,
               int heads, int length, int width, bool causal,
               cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const auto kernel = width == 64 ? attend<64> : attend<128>;
  const std::size_t blocks = heads * ceil_div(length, tile_queries);
  kernel<<<blocks, block_size, 0, stream>>>(q, k, v, out, length, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
