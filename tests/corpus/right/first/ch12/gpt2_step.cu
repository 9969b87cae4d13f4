// Exercise: one step of GPT-2.
// The contract is in chapters/ch12/contract.hpp.
//
// A layer is five launches. One template does every product, and a small
// struct says what happens to each finished sum. The attention keeps a head's
// scores in shared memory, so it needs no online softmax.
#include "chapters/ch12/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/shared.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int head_width = gpt2_head_width;
constexpr int most_width = 2048;
constexpr int product_warps = 8;
constexpr int threads = product_warps * warp_size;
constexpr int attention_threads = 512;

// The dot product of eight halves and eight aligned floats.
__device__ float dot(uint4 halves, const float* x) {
  const float4 low = reinterpret_cast<const float4*>(x)[0];
  const float4 high = reinterpret_cast<const float4*>(x)[1];
  return unpack(halves, 0) * low.x + unpack(halves, 1) * low.y + unpack(halves, 2) * low.z +
         unpack(halves, 3) * low.w + unpack(halves, 4) * high.x + unpack(halves, 5) * high.y +
         unpack(halves, 6) * high.z + unpack(halves, 7) * high.w;
}

__global__ void embed(Gpt2 model, const int* token, const int* position, float* x) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  x[c] = __half2float(model.token_embeddings[*token * model.width + c]) +
         __half2float(model.position_embeddings[*position * model.width + c]);
}

// A whole block normalises the row. A thread holds at most one pack's columns.
__device__ void normalise(Norm norm, const float* x, float* out, int width) {
  static_assert(threads * pack >= most_width);
  const int left = threadIdx.x * pack;
  const bool is_inside = left < width;
  float4 low{};
  float4 high{};
  uint4 gain{};
  uint4 bias{};
  if (is_inside) {
    low = reinterpret_cast<const float4*>(x + left)[0];
    high = reinterpret_cast<const float4*>(x + left)[1];
    gain = load_pack(norm.gain + left);
    bias = load_pack(norm.bias + left);
  }
  float mine[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};

  float sum = 0;
#pragma unroll
  for (int i = 0; i < pack; ++i) sum += mine[i];
  const float mean = block_sum(sum) / width;
  float squares = 0;
#pragma unroll
  for (int i = 0; i < pack; ++i) {
    mine[i] = is_inside ? mine[i] - mean : 0;
    squares += mine[i] * mine[i];
  }
  const float scale = rsqrtf(block_sum(squares) / width + gpt2_epsilon);
  if (!is_inside) return;
#pragma unroll
  for (int i = 0; i < pack; ++i) {
    out[left + i] = mine[i] * scale * unpack(gain, i) + unpack(bias, i);
  }
}

// The logits have too many blocks for each to repeat the norm.
__global__ void normalise_once(Norm norm, const float* x, float* out, int width) {
  normalise(norm, x, out, width);
}

// The four ways in which a product can end.
struct Store {
  float* out;
  __device__ void operator()(int row, float sum) const { out[row] = sum; }
};

struct StoreGelu {
  float* out;
  __device__ void operator()(int row, float u) const {
    constexpr float root = 0.7978845608f;  // of 2 / pi
    out[row] = u / 2 * (1 + tanhf(root * (u + 0.044715f * u * u * u)));
  }
};

struct AddResidual {
  const float* residual;
  float* out;
  __device__ void operator()(int row, float sum) const { out[row] = residual[row] + sum; }
};

struct SplitQkv {
  float* query;
  __half* keys;
  __half* values;
  const int* position;
  int width;
  int context;
  __device__ void operator()(int row, float sum) const {
    if (row < width) {
      query[row] = sum;
      return;
    }
    __half* cache = row < 2 * width ? keys : values;
    const int head = row % width / head_width;
    cache[(head * context + *position) * head_width + row % head_width] = __float2half(sum);
  }
};

// A warp takes a row. The bias may be null. Unless the norm's gain is null,
// each block first normalises x for itself.
template <typename Ending>
__global__ void multiply(Norm norm, Linear linear, const float* x, int rows, int columns,
                         Ending ending) {
  constexpr int batch = 4;
  constexpr int step = warp_size * pack;
  __shared__ float4 normed[most_width / 4];
  if (norm.gain) {
    normalise(norm, x, reinterpret_cast<float*>(normed), columns);
    __syncthreads();  // every warp reads the whole vector
    x = reinterpret_cast<const float*>(normed);
  }

  const int lane = threadIdx.x % warp_size;
  const int row = blockIdx.x * product_warps + threadIdx.x / warp_size;
  if (row >= rows) return;
  const __half* weights = linear.weights + row * columns;
  float sum = 0;
  for (int first = lane * pack; first < columns; first += batch * step) {
    uint4 loaded[batch] = {};
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int c = first + i * step;
      if (c < columns) loaded[i] = load_pack_once(weights + c);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int c = first + i * step;
      if (c < columns) sum += dot(loaded[i], x + c);
    }
  }
  sum = warp_sum(sum);
  if (lane != 0) return;
  ending(row, linear.bias ? sum + __half2float(linear.bias[row]) : sum);
}

// A block takes a head, and a team of eight lanes takes a row of its cache.
__global__ void attend(const float* query, const __half* keys, const __half* values,
                       const int* position, int context, float* out) {
  constexpr int lanes = head_width / pack;
  constexpr int teams = attention_threads / lanes;
  constexpr int warps = attention_threads / warp_size;
  extern __shared__ float scores[];
  __shared__ float warp_largest[warps];
  __shared__ float team_sums[teams][head_width + 1];
  const int length = *position + 1;
  const int team = threadIdx.x / lanes;
  const int left = threadIdx.x % lanes * pack;
  const int mine = blockIdx.x * context * head_width + left;
  query += blockIdx.x * head_width + left;

  float largest = -INFINITY;
  for (int top = 0; top < length; top += teams) {
    // A team with no row repeats the last, since the shuffles need every lane.
    const int row = min(top + team, length - 1);
    const float part = dot(load_pack(keys + mine + row * head_width), query);
    const float score = warp_sum<lanes>(part) / 8;  // 8 is the root of 64
    largest = fmaxf(largest, score);
    if (left == 0 && top + team < length) scores[row] = score;
  }
  largest = warp_max(largest);
  if (threadIdx.x % warp_size == 0) {
    warp_largest[threadIdx.x / warp_size] = largest;
  }
  __syncthreads();  // the scores and each warp's largest are complete
  largest = warp_max(warp_largest[threadIdx.x % warps]);

  float total = 0;
  float sums[pack] = {};
  for (int row = team; row < length; row += teams) {
    const uint4 value = load_pack(values + mine + row * head_width);
    const float weight = expf(scores[row] - largest);
    total += weight;
#pragma unroll
    for (int i = 0; i < pack; ++i) sums[i] += weight * unpack(value, i);
  }
  total = block_sum(left == 0 ? total : 0);
#pragma unroll
  for (int i = 0; i < pack; ++i) team_sums[team][left + i] = sums[i];
  __syncthreads();  // a thread adds one column of all the teams

  if (threadIdx.x >= head_width) return;
  float sum = 0;
  for (int t = 0; t < teams; ++t) sum += team_sums[t][threadIdx.x];
  out[blockIdx.x * head_width + threadIdx.x] = sum / total;
}

template <typename Ending>
void product(Norm norm, Linear linear, const float* x, int rows, int columns, Ending ending,
             cudaStream_t stream) {
  multiply<<<ceil_div(rows, product_warps), threads, 0, stream>>>(norm, linear, x, rows, columns,
                                                                  ending);
}

}  // namespace

void gpt2_step(const Gpt2& model, const int* token, const int* position, float* hidden,
               float* logits, void* scratch, cudaStream_t stream) {
  const int width = model.width;
  const int context = model.context;
  const int heads = width / head_width;
  float* normed = static_cast<float*>(scratch);
  float* query = normed + width;
  float* attended = query + width;
  float* halfway = attended + width;  // x between the halves of a layer
  float* wide = halfway + width;      // 4 * width floats

  // With the longest context, the attention needs a little over 48 KB in all.
  const int score_bytes = context * sizeof(float);
  allow_shared_bytes(attend, score_bytes);

  const Norm no_norm{};
  float* x = hidden;
  embed<<<heads, head_width, 0, stream>>>(model, token, position, x);
  for (int i = 0; i < model.layer_count; ++i, x += width) {
    const Gpt2Layer& layer = model.layers[i];
    product(layer.attention_norm, layer.qkv, x, 3 * width, width,
            SplitQkv{query, layer.keys, layer.values, position, width, context}, stream);
    attend<<<heads, attention_threads, score_bytes, stream>>>(query, layer.keys, layer.values,
                                                              position, context, attended);
    product(no_norm, layer.attention_out, attended, width, width, AddResidual{x, halfway}, stream);
    product(layer.mlp_norm, layer.mlp_in, halfway, 4 * width, width, StoreGelu{wide}, stream);
    product(no_norm, layer.mlp_out, wide, width, 4 * width, AddResidual{halfway, x + width},
            stream);
  }
  normalise_once<<<1, threads, 0, stream>>>(model.final_norm, x, normed, width);
  product(no_norm, {model.token_embeddings, nullptr}, normed, model.vocabulary, width,
          Store{logits}, stream);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
