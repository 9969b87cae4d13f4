// Exercise: attention on the tensor cores.
// The contract is in chapters/ch10/contract.hpp.
//
// The queries go straight from global memory into fragments. The tiles of keys
// and values are padded, and each is copied while the other is in use. The
// tensor cores also add up the weights, by multiplying them by ones.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int warps = 4;
constexpr int threads = warps * warp_size;
constexpr int block_queries = warps * 16;
constexpr int tile_keys = 64;

template <int width>
struct Tile {
  static constexpr int row_packs = width / pack;
  uint4 packs[tile_keys][row_packs + 1];  // the last pack is padding

  // Starts to copy a head's rows from `top` on, with zeros beyond `length`.
  __device__ void stage(const __half* rows, int top, int length) {
#pragma unroll
    for (int first = 0; first < tile_keys * row_packs; first += threads) {
      const int i = first + threadIdx.x;
      const bool is_inside = top + i / row_packs < length;
      copy_async(&packs[i / row_packs][i % row_packs],
                 is_inside ? rows + top * width + i * pack : rows, is_inside);
    }
    commit_copies();
  }

  // This lane's address for 16 by 16 halves, loaded down and then across.
  __device__ const uint4* square(int down, int across) const {
    const int lane = threadIdx.x % warp_size;
    return &packs[16 * down + lane % 16][2 * across + lane / 16];
  }
};

template <int width>
__global__ void __launch_bounds__(threads) attend(const __half* q, const __half* k, const __half* v,
                                                  __half* out, int heads, int length, bool causal) {
  __shared__ Tile<width> keys;
  __shared__ Tile<width> values;
  const int head_start = blockIdx.x % heads * length * width;
  q += head_start;
  k += head_start;
  v += head_start;
  out += head_start;
  // The last queries have the most keys, so they start first.
  const int top = (gridDim.x - 1 - blockIdx.x) / heads * block_queries;
  const int warp_top = top + threadIdx.x / warp_size * 16;
  const int end = causal ? min(top + block_queries, length) : length;
  const float scale = log2_e * rsqrtf(static_cast<float>(width));
  keys.stage(k, 0, length);

  const auto query_pair = [&](int e, int left) {
    const int row = min(warp_top + row_of_sum(e), length - 1);
    return *reinterpret_cast<const unsigned*>(q + row * width + left + column_of_sum(e));
  };
  FragmentA of_q[width / 16];
#pragma unroll
  for (int t = 0; t < width / 16; ++t) {
    of_q[t] = {query_pair(0, 16 * t), query_pair(2, 16 * t), query_pair(0, 16 * t + 8),
               query_pair(2, 16 * t + 8)};
  }

  const FragmentB ones{round_pair(1, 1), round_pair(1, 1)};
  float largest[2] = {-INFINITY, -INFINITY};
  Sums totals = {};  // every column holds the total of its row
  Sums sums[width / 8] = {};
  for (int start = 0; start < end; start += tile_keys) {
    wait_for_copies<0>();
    __syncthreads();  // the keys are here, and the old values are used up
    values.stage(v, start, length);

    Sums scores[tile_keys / 8] = {};
#pragma unroll
    for (int t = 0; t < width / 16; ++t) {
#pragma unroll
      for (int j = 0; j < tile_keys / 16; ++j) {
        const uint4 of_k = load_matrices(keys.square(j, t));
        mma(scores[2 * j], of_q[t], {of_k.x, of_k.z});
        mma(scores[2 * j + 1], of_q[t], {of_k.y, of_k.w});
      }
    }

    // Only the last tile can be ragged or on the diagonal.
    const bool is_last = start + tile_keys >= end;
    if (is_last) {
#pragma unroll
      for (int j = 0; j < tile_keys / 8; ++j) {
#pragma unroll
        for (int e = 0; e < 4; ++e) {
          const int key = start + 8 * j + column_of_sum(e);
          const bool is_future = causal && key > warp_top + row_of_sum(e);
          if (key >= length || is_future) scores[j][e] = -INFINITY;
        }
      }
    }

    // Turn the scores into weights, in each of this lane's two rows.
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      float grown = largest[r];
#pragma unroll
      for (int j = 0; j < tile_keys / 8; ++j) {
        grown = fmaxf(grown, fmaxf(scores[j][2 * r], scores[j][2 * r + 1]));
      }
      grown = warp_max<4>(grown);
      const float shrink = fast_exp2((largest[r] - grown) * scale);
      largest[r] = grown;
#pragma unroll
      for (int e = 2 * r; e < 2 * r + 2; ++e) {
        totals[e] *= shrink;
#pragma unroll
        for (int c = 0; c < width / 8; ++c) sums[c][e] *= shrink;
#pragma unroll
        for (int j = 0; j < tile_keys / 8; ++j) {
          scores[j][e] = fast_exp2((scores[j][e] - grown) * scale);
        }
      }
    }

    wait_for_copies<0>();
    __syncthreads();  // the values are here, and the keys are used up
    if (!is_last) keys.stage(k, start + tile_keys, length);

#pragma unroll
    for (int j = 0; j < tile_keys / 16; ++j) {
      const FragmentA weights = round_sums(scores[2 * j], scores[2 * j + 1]);
      mma(totals, weights, ones);
#pragma unroll
      for (int c = 0; c < width / 16; ++c) {
        const uint4 of_v = load_transposed_matrices(values.square(j, c));
        mma(sums[2 * c], weights, {of_v.x, of_v.y});
        mma(sums[2 * c + 1], weights, {of_v.z, of_v.w});
      }
    }
  }

#pragma unroll
  for (int e = 0; e < 4; e += 2) {
    const int row = warp_top + row_of_sum(e);
    if (row >= length) continue;
    const float share = 1 / totals[e];
#pragma unroll
    for (int c = 0; c < width / 8; ++c) {
      __half* pair = out + row * width + 8 * c + column_of_sum(e);
      *reinterpret_cast<unsigned*>(pair) = round_pair(sums[c][e] * share, sums[c][e + 1] * share);
    }
  }
}

}  // namespace

void fast_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads,
                    int length, int width, bool causal, cudaStream_t stream) {
  static_assert(block_queries == tile_keys, "one tile holds the diagonal");
  if (heads == 0 || length == 0) return;
  const int blocks = heads * ceil_div(length, block_queries);
  const auto kernel = width == 64 ? attend<64> : attend<128>;
  kernel<<<blocks, threads, 0, stream>>>(q, k, v, out, heads, length, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
