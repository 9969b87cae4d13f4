// FlashAttention. A block takes 128 queries, and goes through the keys 64 at a
// time. The scores come out of one product in the layout that the next product
// takes, so they never leave the registers. V is copied while the scores are
// made, and the next K while V is in use.
#include <cmath>

#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

// A *strip* is the 16 rows of a fragment. With two for each warp, a fragment of
// K or V is used twice for each time that it is loaded.
constexpr int strips = 2;
constexpr int warps = 4;
constexpr int block_size = warps * warp_size;
constexpr int tile_queries = warps * strips * 16;
constexpr int tile_keys = 64;

// A weight is 2^(score - shift). The shift need not be the largest score: it is
// enough that the weights fit in halves. So it stays as it is until a weight
// would pass 2^slack, and most rounds have nothing to rescale.
constexpr float slack = 8;

// The swizzle of mma_matmul, in panels of 64 columns. Padding would suit
// ldmatrix too, but cp.async is slower if rows are not aligned to 128 bytes.
template <int rows, int width>
struct Tile {
  __half panels[width / 64][rows][64];

  __device__ __half* at(unsigned row, unsigned column) {
    return &panels[column / 64][row][(column % 64) ^ (row % 8 * pack)];
  }
};

template <int width>
struct Shared {
  Tile<tile_queries, width> q;
  Tile<tile_keys, width> k, v;
};

using Scores = Sums[strips][tile_keys / 8];

// Starts to copy the rows from `first` on, with zeros beyond the last.
template <int width, int rows>
__device__ void start_copy(Tile<rows, width>& tile, const __half* matrix,
                           int first, int length) {
  constexpr int packs_in_row = width / pack;
  const int row = threadIdx.x / packs_in_row;
  const int column = threadIdx.x % packs_in_row * pack;
  const __half* from = matrix + ((first + row) * width + column);
#pragma unroll
  for (int down = 0; down < rows; down += block_size / packs_in_row) {
    copy_async(tile.at(row + down, column), from + down * width,
               down < length - first - row);
  }
  commit_copies();
}

// scores += Q × Kᵀ, for the rows of the tile from `top` on.
template <int width>
__device__ void score(Scores& scores, Shared<width>& shared, int top) {
  const int lane = threadIdx.x % warp_size;
#pragma unroll
  for (int c = 0; c < width; c += 16) {
    FragmentA q[strips];
#pragma unroll
    for (int s = 0; s < strips; ++s) {
      q[s] = load_matrices(
          shared.q.at(top + 16 * s + lane % 16, c + lane / 16 * 8));
    }
#pragma unroll
    for (int j = 0; j < tile_keys / 8; j += 2) {
      const uint4 k = load_matrices(
          shared.k.at(8 * (j + lane / 16) + lane % 8, c + lane / 8 % 2 * 8));
#pragma unroll
      for (int s = 0; s < strips; ++s) {
        mma(scores[s][j], q[s], {k.x, k.y});
        mma(scores[s][j + 1], q[s], {k.z, k.w});
      }
    }
  }
}

// Sets the scores of the keys that a query may not see to -infinity.
__device__ void mask(Scores& scores, int first_query, int first_key, int length,
                     bool causal) {
#pragma unroll
  for (int s = 0; s < strips; ++s) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      const int query = first_query + 16 * s + row_of_sum(e);
      const int end = causal ? query + 1 : length;
      const int visible = end - first_key - column_of_sum(e);
#pragma unroll
      for (int j = 0; j < tile_keys / 8; ++j) {
        if (8 * j >= visible) scores[s][j][e] = -INFINITY;
      }
    }
  }
}

// The online softmax of a strip. A lane has a part in two of its rows: element
// `e` of a fragment is in row `e / 2`.
template <int width>
struct Strip {
  const float scale = log2_e / sqrtf(width);  // of the scores, for base 2
  float shifts[2] = {-INFINITY, -INFINITY};
  float totals[2] = {};  // of this lane's weights
  Sums sums[width / 8] = {};

  // Raises the shifts, if these scores need it.
  __device__ void make_room(const Sums (&scores)[tile_keys / 8]) {
    float largest[2] = {-INFINITY, -INFINITY};
#pragma unroll
    for (const Sums& each : scores) {
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        largest[e / 2] = fmaxf(largest[e / 2], each[e]);
      }
    }
    const bool fits = largest[0] * scale <= shifts[0] + slack &&
                      largest[1] * scale <= shifts[1] + slack;
    if (__all_sync(all_lanes, fits)) return;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      // Every query sees key 0, so this is finite from the first round on.
      const float raised =
          fmaxf(shifts[row], warp_max<4>(largest[row]) * scale);
      const float shrink = fast_exp2(shifts[row] - raised);
      shifts[row] = raised;
      totals[row] *= shrink;
#pragma unroll
      for (Sums& each : sums) {
        each[2 * row] *= shrink;
        each[2 * row + 1] *= shrink;
      }
    }
  }

  // Turns scores into weights.
  __device__ void weigh(Sums& scores) {
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      scores[e] = fast_exp2(scores[e] * scale - shifts[e / 2]);
      totals[e / 2] += scores[e];
    }
  }

  // A lane has its sums in scattered pairs. On the way through the strip's
  // rows of `tile`, they become packs, so that the warp stores whole lines.
  __device__ void store(Tile<tile_queries, width>& tile, int top, __half* out,
                        int first_query, int length) const {
#pragma unroll
    for (int e = 0; e < 4; e += 2) {
      const float share = 1 / warp_sum<4>(totals[e / 2]);
#pragma unroll
      for (int j = 0; j < width / 8; ++j) {
        __half* to = tile.at(top + row_of_sum(e), 8 * j + column_of_sum(e));
        *reinterpret_cast<unsigned*>(to) =
            round_pair(sums[j][e] * share, sums[j][e + 1] * share);
      }
    }
    __syncwarp();  // each lane reads what others have written
#pragma unroll
    for (int first = 0; first < 16 * width; first += warp_size * pack) {
      const int i = first + threadIdx.x % warp_size * pack;
      if (first_query + i / width >= length) continue;
      *reinterpret_cast<uint4*>(&out[first_query * width + i]) =
          load_pack(tile.at(top + i / width, i % width));
    }
  }
};

// sums += weights × V. The weights are made 16 keys at a time, so that the
// exponentials of some overlap the products of others.
template <int width>
__device__ void add_values(Strip<width> (&own)[strips], Scores& scores,
                           Shared<width>& shared) {
  const int lane = threadIdx.x % warp_size;
#pragma unroll
  for (int j = 0; j < tile_keys / 8; j += 2) {
    FragmentA weights[strips];
#pragma unroll
    for (int s = 0; s < strips; ++s) {
      own[s].weigh(scores[s][j]);
      own[s].weigh(scores[s][j + 1]);
      weights[s] = round_sums(scores[s][j], scores[s][j + 1]);
    }
#pragma unroll
    for (int c = 0; c < width / 8; c += 2) {
      // The rows of a fragment of B run along the sum, which here is over keys.
      const uint4 v = load_transposed_matrices(
          shared.v.at(8 * j + lane % 16, 8 * (c + lane / 16)));
#pragma unroll
      for (int s = 0; s < strips; ++s) {
        mma(own[s].sums[c], weights[s], {v.x, v.y});
        mma(own[s].sums[c + 1], weights[s], {v.z, v.w});
      }
    }
  }
}

template <int width>
__global__ void __launch_bounds__(block_size)
    attend(const __half* q, const __half* k, const __half* v, __half* out,
           int length, bool causal) {
  auto& shared = dynamic_shared<Shared<width>>();
  const int tiles = ceil_div(length, tile_queries);
  const int head_start = blockIdx.x / tiles * length * width;
  // Under the mask, the last queries have the most work, so they start first.
  const int top = (tiles - 1 - blockIdx.x % tiles) * tile_queries;
  const int warp_top = threadIdx.x / warp_size * strips * 16;
  const int first_query = top + warp_top;
  const int end = causal ? min(top + tile_queries, length) : length;
  const int seen_by_all = causal ? first_query + 1 : length;
  start_copy<width>(shared.q, q + head_start, top, length);
  start_copy<width>(shared.k, k + head_start, 0, length);

  Strip<width> own[strips];
  for (int key = 0; key < end; key += tile_keys) {
    wait_for_copies<0>();
    __syncthreads();  // K has arrived, and no warp still reads the last V
    start_copy<width>(shared.v, v + head_start, key, length);
    Scores scores = {};
    score(scores, shared, warp_top);

    wait_for_copies<0>();
    __syncthreads();  // V has arrived, and no warp still reads K
    const int next = key + tile_keys;
    if (next < end) start_copy<width>(shared.k, k + head_start, next, length);
    if (next > seen_by_all) mask(scores, first_query, key, length, causal);
#pragma unroll
    for (int s = 0; s < strips; ++s) own[s].make_room(scores[s]);
    add_values(own, scores, shared);
  }

  // No warp has read Q since the last barrier, so the results take its place.
#pragma unroll
  for (int s = 0; s < strips; ++s) {
    own[s].store(shared.q, warp_top + 16 * s, out + head_start,
                 first_query + 16 * s, length);
  }
}

}  // namespace

void fast_attention(const __half* q, const __half* k, const __half* v,
                    __half* out, int heads, int length, int width, bool causal,
                    cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const auto kernel = width == 64 ? attend<64> : attend<128>;
  const int bytes = width == 64 ? sizeof(Shared<64>) : sizeof(Shared<128>);
  const std::size_t blocks = heads * ceil_div(length, tile_queries);
  allow_shared_bytes(kernel, bytes);
  kernel<<<blocks, block_size, bytes, stream>>>(q, k, v, out, length, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
