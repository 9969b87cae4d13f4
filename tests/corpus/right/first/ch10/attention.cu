// Exercise: attention, without storing the scores.
// The contract is in chapters/ch10/contract.hpp.
//
// A team of lanes takes a query, and each lane takes one pack of its columns.
// The online softmax advances by one key at a time, so there are no tiles.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int threads = 128;

template <int width>
__global__ void attend(const __half* q, const __half* k, const __half* v, __half* out, int length,
                       bool causal) {
  constexpr int team = width / pack;
  constexpr int queries = threads / team;
  const int blocks_per_head = ceil_div(length, queries);
  const int head = blockIdx.x / blocks_per_head;
  const int top = blockIdx.x % blocks_per_head * queries;
  const int query = top + threadIdx.x / team;
  const int mine = head * length * width + threadIdx.x % team * pack;

  // A team with no query repeats the last, since the shuffles need every lane.
  const uint4 of_q = load_pack(q + mine + min(query, length - 1) * width);
  const float scale = rsqrtf(static_cast<float>(width));
  const int end = causal ? min(top + queries, length) : length;

  float largest = -INFINITY;
  float total = 0;
  float sums[pack] = {};
  for (int key = 0; key < end; ++key) {
    const uint4 of_k = load_pack(k + mine + key * width);
    const uint4 of_v = load_pack(v + mine + key * width);
    float dot = 0;
#pragma unroll
    for (int i = 0; i < pack; ++i) dot += unpack(of_q, i) * unpack(of_k, i);
    dot = warp_sum<team>(dot);
    const float score = causal && key > query ? -INFINITY : dot * scale;

    const float grown = fmaxf(largest, score);
    const float shrink = expf(largest - grown);
    const float weight = expf(score - grown);
    largest = grown;
    total = total * shrink + weight;
#pragma unroll
    for (int i = 0; i < pack; ++i) {
      sums[i] = sums[i] * shrink + weight * unpack(of_v, i);
    }
  }

  if (query >= length) return;
#pragma unroll
  for (int i = 0; i < pack; ++i) {
    out[mine + query * width + i] = __float2half(sums[i] / total);
  }
}

}  // namespace

void attention(const __half* q, const __half* k, const __half* v, __half* out, int heads,
               int length, int width, bool causal, cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const int blocks = heads * ceil_div(length, threads * pack / width);
  const auto kernel = width == 64 ? attend<64> : attend<128>;
  kernel<<<blocks, threads, 0, stream>>>(q, k, v, out, length, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
