// One query does little arithmetic, so the job is to keep memory busy. A few
// heads cannot do that, so each head's cache is split across blocks.
//
// A *team* of lanes takes one key at a time, with a pack for each lane, and
// runs its own online softmax. A block merges its teams, and a second kernel
// merges the blocks in the same way.
#include <cfloat>
#include <cmath>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int batch = 4;  // the keys that a team loads before it uses any
constexpr int blocks_per_multiprocessor = 2;
constexpr int least_keys = 256;  // that are worth another block

// The attention over some of the keys. A weight is 2^(score - largest).
template <int width>
struct Partial {
  float largest;
  float total;        // of the weights
  float sums[width];  // of the weighted values
};

// One column of a Partial.
struct Column {
  float largest = -FLT_MAX;  // not -infinity, which would give NaN with no keys
  float total = 0;
  float sum = 0;
};

template <int width>
__device__ Column merge(const Partial<width>* parts, int count, int column) {
  Column all;
#pragma unroll 8
  for (int i = 0; i < count; ++i) {
    all.largest = fmaxf(all.largest, parts[i].largest);
  }
#pragma unroll 8
  for (int i = 0; i < count; ++i) {
    const float shrink = fast_exp2(parts[i].largest - all.largest);
    all.total += parts[i].total * shrink;
    all.sum += parts[i].sums[column] * shrink;
  }
  return all;
}

// blockIdx.y picks the head, and blockIdx.x a share of its keys.
template <int width>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    attend_shares(const __half* q, const __half* keys, const __half* values,
                  Partial<width>* shares, int length, int capacity) {
  constexpr int team_size = width / pack;
  constexpr int teams = block_size / team_size;
  constexpr int tile = teams * batch;
  const int team = threadIdx.x / team_size;
  const int column = threadIdx.x % team_size * pack;
  const int head = blockIdx.y;
  keys += head * capacity * width + column;
  values += head * capacity * width + column;
  const uint4 query = load_pack(q + head * width + column);
  const float scale = log2_e * rsqrtf(width);

  float largest = -FLT_MAX;
  float total = 0;
  float sums[pack] = {};
  for (int start = blockIdx.x * tile; start < length;
       start += gridDim.x * tile) {
    const auto row = [&](int i) { return start + i * teams + team; };
    uint4 k[batch] = {};
    uint4 v[batch] = {};
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (row(i) >= length) continue;
      k[i] = load_pack_once(keys + row(i) * width);
      v[i] = load_pack_once(values + row(i) * width);
    }

    float scores[batch];
    float grown = largest;
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      float dot = 0;
      for (int c = 0; c < pack; ++c) dot += unpack(query, c) * unpack(k[i], c);
      dot = warp_sum<team_size>(dot);
      scores[i] = row(i) < length ? dot * scale : -INFINITY;
      grown = fmaxf(grown, scores[i]);
    }

    const float shrink = fast_exp2(largest - grown);
    largest = grown;
    total *= shrink;
    for (float& sum : sums) sum *= shrink;
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const float weight = fast_exp2(scores[i] - largest);
      total += weight;
      for (int c = 0; c < pack; ++c) sums[c] += weight * unpack(v[i], c);
    }
  }

  __shared__ Partial<width> of_teams[teams];
  if (column == 0) {
    of_teams[team].largest = largest;
    of_teams[team].total = total;
  }
  for (int c = 0; c < pack; ++c) of_teams[team].sums[column + c] = sums[c];
  __syncthreads();  // one thread for each column reads what all the teams wrote
  if (threadIdx.x >= width) return;
  const Column all = merge(of_teams, teams, threadIdx.x);
  Partial<width>& share = shares[head * gridDim.x + blockIdx.x];
  if (threadIdx.x == 0) {
    share.largest = all.largest;
    share.total = all.total;
  }
  share.sums[threadIdx.x] = all.sum;
}

// A block takes a head, and a thread takes a column.
template <int width>
__global__ void merge_shares(const Partial<width>* shares, int count,
                             __half* out) {
  const Column all = merge(shares + blockIdx.x * count, count, threadIdx.x);
  out[blockIdx.x * width + threadIdx.x] =
      all.total > 0 ? all.sum / all.total : 0;
}

template <int width>
void launch(const __half* q, const __half* keys, const __half* values,
            __half* out, int heads, int length, int capacity, void* scratch,
            cudaStream_t stream) {
  // As many shares as can run at once: a second, partial wave would be slow.
  constexpr int room = decode_scratch_bytes(1) / sizeof(Partial<width>);
  const int wanted = blocks_per_multiprocessor * multiprocessor_count() / heads;
  const int count = max(1, min(min(wanted, room), length / least_keys));
  auto* shares = static_cast<Partial<width>*>(scratch);
  attend_shares<<<dim3(count, heads), block_size, 0, stream>>>(
      q, keys, values, shares, length, capacity);
  merge_shares<<<heads, width, 0, stream>>>(shares, count, out);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void decode_attention(const __half* q, const __half* keys, const __half* values,
                      __half* out, int heads, int length, int capacity,
                      int width, void* scratch, cudaStream_t stream) {
  if (heads == 0) return;
  const auto chosen = width == 64 ? launch<64> : launch<128>;
  chosen(q, keys, values, out, heads, length, capacity, scratch, stream);
}

}  // namespace workbook
