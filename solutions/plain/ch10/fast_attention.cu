// A warp takes 16 queries, and the block goes through the keys 64 at a time.
// The scores come out of the first product in the layout that the second one
// needs, so they stay in registers. A lane has sums in two rows: element `e`
// of a fragment of sums is in its row `e / 2`.
#include <cmath>

#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int tile = 64;  // of queries, and of keys
constexpr int block_size = tile / 16 * warp_size;

template <int width>
struct alignas(16) Rows {
  __half at[tile][width + pack];  // the padding avoids bank conflicts

  // Starts to copy the rows from `first` on, with zeros beyond the last.
  __device__ void start_copy(const __half* matrix, int first, int length) {
    for (int i = threadIdx.x * pack; i < tile * width; i += block_size * pack) {
      const bool is_inside = first + i / width < length;
      copy_async(&at[i / width][i % width],
                 is_inside ? matrix + first * width + i : matrix, is_inside);
    }
    commit_copies();
  }
};

template <int width>
__global__ void __launch_bounds__(block_size)
    attend_tiles(const __half* q, const __half* k, const __half* v, __half* out,
                 int length, bool causal) {
  __shared__ Rows<width> keys, values;
  const int lane = threadIdx.x % warp_size;
  const int warp_top = threadIdx.x / warp_size * 16;
  const int tiles = ceil_div(length, tile);
  const int head_start = blockIdx.x / tiles * length * width;
  const int top = blockIdx.x % tiles * tile;

  // The queries pass through the keys' memory on their way to the registers.
  keys.start_copy(q + head_start, top, length);
  wait_for_copies<0>();
  __syncthreads();  // every thread's part of Q has arrived
  FragmentA queries[width / 16];
#pragma unroll
  for (int c = 0; c < width / 16; ++c) {
    queries[c] =
        load_matrices(&keys.at[warp_top + lane % 16][16 * c + lane / 16 * 8]);
  }

  const float scale = log2_e * rsqrtf(width);  // for weights of 2^score
  float largest[2] = {-INFINITY, -INFINITY};
  float totals[2] = {};  // of this lane's weights
  Sums sums[width / 8] = {};
  const int end = causal ? min(top + tile, length) : length;
  for (int start = 0; start < end; start += tile) {
    __syncthreads();  // no warp still reads the last tiles
    keys.start_copy(k + head_start, start, length);
    values.start_copy(v + head_start, start, length);
    wait_for_copies<0>();
    __syncthreads();  // every thread's part of K and V has arrived

    Sums scores[tile / 8] = {};
#pragma unroll
    for (int j = 0; j < tile / 8; j += 2) {
#pragma unroll
      for (int c = 0; c < width / 16; ++c) {
        const uint4 two = load_matrices(&keys.at[8 * (j + lane / 16) + lane % 8]
                                                [16 * c + lane / 8 % 2 * 8]);
        mma(scores[j], queries[c], {two.x, two.y});
        mma(scores[j + 1], queries[c], {two.z, two.w});
      }
    }

    float grown[2] = {largest[0], largest[1]};
#pragma unroll
    for (int j = 0; j < tile / 8; ++j) {
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        const int query = top + warp_top + row_of_sum(e);
        const int key = start + 8 * j + column_of_sum(e);
        const bool is_visible = key < length && (!causal || key <= query);
        scores[j][e] = is_visible ? scores[j][e] * scale : -INFINITY;
        grown[e / 2] = fmaxf(grown[e / 2], scores[j][e]);
      }
    }

    // Every query sees key 0, so `grown` is finite from the first round on.
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      grown[row] = warp_max<4>(grown[row]);
      const float shrink = fast_exp2(largest[row] - grown[row]);
      largest[row] = grown[row];
      totals[row] *= shrink;
#pragma unroll
      for (Sums& fragment : sums) {
        fragment[2 * row] *= shrink;
        fragment[2 * row + 1] *= shrink;
      }
    }
#pragma unroll
    for (Sums& fragment : scores) {
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        fragment[e] = fast_exp2(fragment[e] - largest[e / 2]);
        totals[e / 2] += fragment[e];
      }
    }

#pragma unroll
    for (int j = 0; j < tile / 8; j += 2) {
      const FragmentA weights = round_sums(scores[j], scores[j + 1]);
#pragma unroll
      for (int c = 0; c < width / 8; c += 2) {
        // This sum runs over the keys, which are V's rows and not its columns.
        const uint4 two = load_transposed_matrices(
            &values.at[8 * j + lane % 16][8 * (c + lane / 16)]);
        mma(sums[c], weights, {two.x, two.y});
        mma(sums[c + 1], weights, {two.z, two.w});
      }
    }
  }

#pragma unroll
  for (int e = 0; e < 4; e += 2) {
    const float total = warp_sum<4>(totals[e / 2]);
    const int query = top + warp_top + row_of_sum(e);
    if (query >= length) continue;
    __half* row = out + head_start + query * width;
#pragma unroll
    for (int c = 0; c < width / 8; ++c) {
      *reinterpret_cast<__half2*>(&row[8 * c + column_of_sum(e)]) =
          __floats2half2_rn(sums[c][e] / total, sums[c][e + 1] / total);
    }
  }
}

}  // namespace

void fast_attention(const __half* q, const __half* k, const __half* v,
                    __half* out, int heads, int length, int width, bool causal,
                    cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const auto kernel = width == 64 ? attend_tiles<64> : attend_tiles<128>;
  const std::size_t blocks = heads * ceil_div(length, tile);
  kernel<<<blocks, block_size, 0, stream>>>(q, k, v, out, length, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
