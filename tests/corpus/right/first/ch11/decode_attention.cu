// Exercise: attention for one query and a long cache.
// The contract is in chapters/ch11/contract.hpp.
//
// A team of lanes takes a key, with one pack for each lane. Every team has its
// own online softmax. One function merges the teams of a block, and later the
// blocks of a head.
#include <cfloat>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int threads = 128;
constexpr int batch = 4;          // the keys that a team loads at once
constexpr int block_keys = 256;   // the keys that are worth another block
constexpr int most_blocks = 256;  // for each head

// The state of an online softmax over some of the keys.
template <int width>
struct Share {
  float largest;
  float total;
  float sums[width];
};
static_assert(most_blocks * sizeof(Share<128>) <= decode_scratch_bytes(1));

// The same, for just one column.
struct Column {
  float largest;
  float total;
  float sum;
};

template <int width>
__device__ Column merge(const Share<width>* shares, int count, int column) {
  Column all{-FLT_MAX, 0, 0};
  for (int i = 0; i < count; ++i) {
    all.largest = fmaxf(all.largest, shares[i].largest);
  }
  for (int i = 0; i < count; ++i) {
    const float factor = expf(shares[i].largest - all.largest);
    all.total += shares[i].total * factor;
    all.sum += shares[i].sums[column] * factor;
  }
  return all;
}

// The blocks of head blockIdx.y take turns through its keys.
template <int width>
__global__ void attend(const __half* q, const __half* keys, const __half* values,
                       Share<width>* shares, int length, int capacity) {
  constexpr int lanes = width / pack;
  constexpr int teams = threads / lanes;
  constexpr int turn = teams * batch;
  __shared__ Share<width> of_teams[teams];
  const int head = blockIdx.y;
  const int team = threadIdx.x / lanes;
  const int left = threadIdx.x % lanes * pack;
  const int mine = head * capacity * width + left;
  const uint4 of_q = load_pack(q + head * width + left);
  const float scale = rsqrtf(static_cast<float>(width));

  float largest = -FLT_MAX;
  float total = 0;
  float sums[pack] = {};
  for (int top = blockIdx.x * turn; top < length; top += gridDim.x * turn) {
    uint4 of_k[batch] = {};
    uint4 of_v[batch] = {};
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      const int key = top + b * teams + team;
      if (key < length) {
        of_k[b] = load_pack_once(keys + mine + key * width);
        of_v[b] = load_pack_once(values + mine + key * width);
      }
    }
#pragma unroll
    for (int b = 0; b < batch; ++b) {
      float dot = 0;
#pragma unroll
      for (int i = 0; i < pack; ++i) {
        dot += unpack(of_q, i) * unpack(of_k[b], i);
      }
      dot = warp_sum<lanes>(dot);
      const bool is_inside = top + b * teams + team < length;
      const float score = is_inside ? dot * scale : -INFINITY;
      const float grown = fmaxf(largest, score);
      const float shrink = expf(largest - grown);
      const float weight = expf(score - grown);
      largest = grown;
      total = total * shrink + weight;
#pragma unroll
      for (int i = 0; i < pack; ++i) {
        sums[i] = sums[i] * shrink + weight * unpack(of_v[b], i);
      }
    }
  }

  if (left == 0) {
    of_teams[team].largest = largest;
    of_teams[team].total = total;
  }
#pragma unroll
  for (int i = 0; i < pack; ++i) of_teams[team].sums[left + i] = sums[i];
  __syncthreads();  // a thread merges one column of all the teams

  if (threadIdx.x >= width) return;
  const Column all = merge(of_teams, teams, threadIdx.x);
  Share<width>& share = shares[head * gridDim.x + blockIdx.x];
  share.sums[threadIdx.x] = all.sum;
  if (threadIdx.x == 0) {
    share.largest = all.largest;
    share.total = all.total;
  }
}

// A block takes a head, and a thread takes a column.
template <int width>
__global__ void finish(const Share<width>* shares, int count, __half* out) {
  const Column all = merge(shares + blockIdx.x * count, count, threadIdx.x);
  out[blockIdx.x * width + threadIdx.x] = __float2half(count > 0 ? all.sum / all.total : 0);
}

template <int width>
void launch(const __half* q, const __half* keys, const __half* values, __half* out, int heads,
            int length, int capacity, void* scratch, cudaStream_t stream) {
  auto* shares = static_cast<Share<width>*>(scratch);
  const int wanted = ceil_div(length, block_keys);
  const int count = min(wanted, most_blocks);
  if (count > 0) {
    attend<width>
        <<<dim3(count, heads), threads, 0, stream>>>(q, keys, values, shares, length, capacity);
  }
  finish<width><<<heads, width, 0, stream>>>(shares, count, out);
}

}  // namespace

void decode_attention(const __half* q, const __half* keys, const __half* values, __half* out,
                      int heads, int length, int capacity, int width, void* scratch,
                      cudaStream_t stream) {
  if (heads == 0) return;
  const auto run = width == 64 ? launch<64> : launch<128>;
  run(q, keys, values, out, heads, length, capacity, scratch, stream);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
