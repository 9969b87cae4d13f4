// Each warp runs the online softmax over its own share of a head's keys, and
// leaves a partial result in the scratch memory. A second kernel merges them.
#include <cfloat>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int warps = 4;
constexpr int most_blocks = 64;      // for one head
constexpr int keys_for_block = 128;  // fewer are not worth another block

template <int width>
struct Share {
  float largest;
  float total;        // of the weights, which are exp(score - largest)
  float sums[width];  // of the weighted values
};
static_assert(sizeof(Share<128>) * warps * most_blocks <=
              decode_scratch_bytes(1));

// blockIdx.y picks the head. A lane holds pairs of neighbouring columns.
template <int width>
__global__ void attend_share(const __half2* q, const __half2* keys,
                             const __half2* values, Share<width>* shares,
                             int length, int capacity) {
  constexpr int pairs = width / 2;
  constexpr int held = pairs / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int number = blockIdx.x * warps + threadIdx.x / warp_size;
  const int count = gridDim.x * warps;
  float2 query[held];
  for (int i = 0; i < held; ++i) {
    query[i] = __half22float2(q[blockIdx.y * pairs + i * warp_size + lane]);
  }

  float largest = -FLT_MAX;  // -infinity would give NaN in a share with no keys
  float total = 0;
  float2 sums[held] = {};
  for (int row = number; row < length; row += count) {
    const int start = (blockIdx.y * capacity + row) * pairs + lane;
    float2 value[held];
    float score = 0;
    for (int i = 0; i < held; ++i) {
      const float2 key = __half22float2(keys[start + i * warp_size]);
      value[i] = __half22float2(values[start + i * warp_size]);
      score += query[i].x * key.x + query[i].y * key.y;
    }
    score = warp_sum(score) * rsqrtf(width);

    const float grown = fmaxf(largest, score);
    const float shrink = __expf(largest - grown);
    const float weight = __expf(score - grown);
    largest = grown;
    total = total * shrink + weight;
    for (int i = 0; i < held; ++i) {
      sums[i].x = sums[i].x * shrink + weight * value[i].x;
      sums[i].y = sums[i].y * shrink + weight * value[i].y;
    }
  }

  Share<width>& share = shares[blockIdx.y * count + number];
  if (lane == 0) {
    share.largest = largest;
    share.total = total;
  }
  for (int i = 0; i < held; ++i) {
    share.sums[2 * (i * warp_size + lane)] = sums[i].x;
    share.sums[2 * (i * warp_size + lane) + 1] = sums[i].y;
  }
}

// A block takes a head, and a thread takes a column.
template <int width>
__global__ void merge(const Share<width>* shares, int count, __half* out) {
  shares += blockIdx.x * count;
  float largest = -FLT_MAX;
  for (int i = 0; i < count; ++i) largest = fmaxf(largest, shares[i].largest);
  float total = 0;
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    const float shrink = __expf(shares[i].largest - largest);
    total += shares[i].total * shrink;
    sum += shares[i].sums[threadIdx.x] * shrink;
  }
  out[blockIdx.x * width + threadIdx.x] = total > 0 ? sum / total : 0;
}

template <int width>
void launch(const __half* q, const __half* keys, const __half* values,
            __half* out, int heads, int length, int capacity, void* scratch,
            cudaStream_t stream) {
  const int blocks = min(length / keys_for_block + 1, most_blocks);
  const auto pairs = [](const __half* halves) {
    return reinterpret_cast<const __half2*>(halves);
  };
  auto* shares = static_cast<Share<width>*>(scratch);
  attend_share<<<dim3(blocks, heads), warps * warp_size, 0, stream>>>(
      pairs(q), pairs(keys), pairs(values), shares, length, capacity);
  merge<<<heads, width, 0, stream>>>(shares, blocks * warps, out);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void decode_attention(const __half* q, const __half* keys, const __half* values,
                      __half* out, int heads, int length, int capacity,
                      int width, void* scratch, cudaStream_t stream) {
  if (heads == 0) return;
  const auto for_width = width == 64 ? launch<64> : launch<128>;
  for_width(q, keys, values, out, heads, length, capacity, scratch, stream);
}

}  // namespace workbook
