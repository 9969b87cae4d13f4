// A step reads every weight once, and most of its kernels last only a few
// microseconds. So what counts is the number of launches, and how often each
// kernel waits for memory. A layer takes five launches: four matrix-vector
// products and the attention. The norms, the biases, the GELU and the residual
// sums are all fused into the products.
#include <cfloat>
#include <cmath>

#include "chapters/ch12/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int head_width = gpt2_head_width;
constexpr int largest_block = 1024;
constexpr int tile_rows = 4;  // that a block of a product takes

__global__ void embed(Gpt2 model, const int* token, const int* position,
                      float* x) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  x[c] = __half2float(model.token_embeddings[*token * model.width + c]) +
         __half2float(model.position_embeddings[*position * model.width + c]);
}

// The floats that go with a pack of halves.
struct alignas(16) Floats {
  float values[pack];
};

__device__ float dot(uint4 halves, const Floats& x) {
  float sum = 0;
  for (int i = 0; i < pack; ++i) sum += unpack(halves, i) * x.values[i];
  return sum;
}

// The inputs of a product. Each thread gets `pack` neighbouring values. A spare
// thread, whose column is beyond the last, gets zeros.

struct Plain {
  const float* x;

  __device__ Floats load(int column, int columns) const {
    if (column >= columns) return {};
    return *reinterpret_cast<const Floats*>(x + column);
  }
};

// Every block normalises x for itself, while its weights are on their way.
struct Normalised {
  const float* x;
  Norm norm;

  __device__ Floats load(int column, int columns) const {
    const bool is_inside = column < columns;
    const uint4 gain = is_inside ? load_pack(norm.gain + column) : uint4{};
    const uint4 bias = is_inside ? load_pack(norm.bias + column) : uint4{};
    Floats own = Plain{x}.load(column, columns);

    float sum = 0;
    for (const float value : own.values) sum += value;
    const float mean = block_sum(sum) / columns;
    float squares = 0;
    for (float& value : own.values) {
      value -= mean;
      if (is_inside) squares += value * value;
    }
    const float scale = rsqrtf(block_sum(squares) / columns + gpt2_epsilon);
    for (int i = 0; i < pack; ++i) {
      own.values[i] = own.values[i] * scale * unpack(gain, i) + unpack(bias, i);
    }
    return own;
  }
};

// The outputs of a product. fetch() loads what store() will need, early, so
// that the last step of a block does not wait for memory.

struct ToQueryAndCache {
  float* query;
  __half* keys;
  __half* values;
  const int* position;
  int width;
  int context;

  __device__ int fetch(int) const { return *position; }
  __device__ void store(int row, float y, int cache_row) const {
    if (row < width) {
      query[row] = y;
      return;
    }
    __half* cache = row < 2 * width ? keys : values;
    const int head = row % width / head_width;
    cache[(head * context + cache_row) * head_width + row % head_width] = y;
  }
};

struct AddResidual {
  const float* residual;
  float* out;

  __device__ float fetch(int row) const { return residual[row]; }
  __device__ void store(int row, float y, float x) const { out[row] = x + y; }
};

template <bool has_gelu>
struct Store {
  float* out;

  __device__ int fetch(int) const { return 0; }
  __device__ void store(int row, float y, int) const {
    constexpr float root_of_2_over_pi = 0.79788456f;
    if (has_gelu) {
      y *= (1 + tanhf(root_of_2_over_pi * (y + 0.044715f * y * y * y))) / 2;
    }
    out[row] = y;
  }
};

// A block takes `tile_rows` rows, and a thread takes one pack of each. There is
// no loop along a row, so all the loads of a block are on their way at once.
template <typename Input, typename Output>
__global__ void __launch_bounds__(largest_block)
    multiply(Linear linear, int rows, int columns, Input input, Output output) {
  const int top = blockIdx.x * tile_rows;
  const int column = threadIdx.x * pack;
  uint4 weights[tile_rows] = {};
#pragma unroll
  for (int r = 0; r < tile_rows; ++r) {
    if (top + r >= rows || column >= columns) continue;
    weights[r] = load_pack_once(linear.weights + (top + r) * columns + column);
  }
  __syncwarp();  // stops the compiler from putting those loads off until later

  // The first threads will each finish one row.
  const int own_row = min(top + int(threadIdx.x % tile_rows), rows - 1);
  const __half bias = linear.bias ? linear.bias[own_row] : __half{};
  const bool finishes = threadIdx.x < tile_rows && top + threadIdx.x < rows;
  const Floats x = input.load(column, columns);
  const auto fetched = finishes ? output.fetch(own_row) : 0;

  __shared__ float warp_sums[largest_block / warp_size][tile_rows];
#pragma unroll
  for (int r = 0; r < tile_rows; ++r) {
    const float sum = warp_sum(dot(weights[r], x));
    if (threadIdx.x % warp_size == 0) {
      warp_sums[threadIdx.x / warp_size][r] = sum;
    }
  }
  __syncthreads();  // the first threads read what all the warps wrote
  if (!finishes) return;
  float y = bias;
  for (int warp = 0; warp < blockDim.x / warp_size; ++warp) {
    y += warp_sums[warp][threadIdx.x];
  }
  output.store(own_row, y, fetched);
}

template <typename Input, typename Output>
void product(Linear linear, int rows, int columns, Input input, Output output,
             cudaStream_t stream) {
  const int block_size = ceil_div(columns, pack * warp_size) * warp_size;
  multiply<<<ceil_div(rows, tile_rows), block_size, 0, stream>>>(
      linear, rows, columns, input, output);
}

// In the attention, a block takes a head. As in decode_attention, a team of
// lanes takes one key at a time, with a pack for each lane.
constexpr int team_size = head_width / pack;
constexpr int attention_warps = 16;
constexpr int attention_block = attention_warps * warp_size;
constexpr int teams = attention_block / team_size;
constexpr int batch = 5;  // the keys that a team loads before it uses any

// A team's online softmax, and one lane's columns of its weighted values.
struct Softmax {
  float largest = -FLT_MAX;  // not -infinity, which would give NaN with no keys
  float total = 0;           // of the weights, which are 2^(score - largest)
  float sums[pack] = {};

  __device__ void raise_largest(float grown) {
    const float shrink = fast_exp2(largest - grown);
    largest = grown;
    total *= shrink;
    for (float& sum : sums) sum *= shrink;
  }

  __device__ void add(const float (&scores)[batch], const uint4 (&v)[batch]) {
    float grown = largest;
    for (const float score : scores) grown = fmaxf(grown, score);
    raise_largest(grown);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const float weight = fast_exp2(scores[i] - largest);
      total += weight;
      for (int c = 0; c < pack; ++c) sums[c] += weight * unpack(v[i], c);
    }
  }

  // Once the teams of a warp have the same `largest`, their sums can be added.
  __device__ void merge_warp() {
    raise_largest(warp_max(largest));
    for (int gap = team_size; gap < warp_size; gap *= 2) {
      total += __shfl_xor_sync(all_lanes, total, gap);
      for (float& sum : sums) sum += __shfl_xor_sync(all_lanes, sum, gap);
    }
  }
};

// Merges all the teams of the block, and stores the head's result.
__device__ void finish_head(Softmax own, float* out) {
  __shared__ float largest[attention_warps];
  __shared__ float totals[attention_warps];
  __shared__ float sums[attention_warps][head_width];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  own.merge_warp();
  if (lane == 0) {
    largest[warp] = own.largest;
    totals[warp] = own.total;
  }
  if (lane < team_size) {
    for (int c = 0; c < pack; ++c) sums[warp][lane * pack + c] = own.sums[c];
  }
  __syncthreads();  // one thread for each column reads what all the warps wrote
  if (threadIdx.x >= head_width) return;

  float head_largest = -FLT_MAX;
  for (const float each : largest) head_largest = fmaxf(head_largest, each);
  float total = 0;
  float sum = 0;
  for (int w = 0; w < attention_warps; ++w) {
    const float shrink = fast_exp2(largest[w] - head_largest);
    total += totals[w] * shrink;
    sum += sums[w][threadIdx.x] * shrink;
  }
  out[threadIdx.x] = sum / total;
}

__global__ void __launch_bounds__(attention_block)
    attend(const float* query, const __half* keys, const __half* values,
           const int* position, int context, float* out) {
  const int head = blockIdx.x;
  const int team = threadIdx.x / team_size;
  const int column = threadIdx.x % team_size * pack;
  keys += head * context * head_width + column;
  values += head * context * head_width + column;
  const int length = *position + 1;
  const Floats q = Plain{query + head * head_width}.load(column, head_width);
  const float scale = log2_e / sqrtf(head_width);

  Softmax own;
  for (int start = 0; start < length; start += teams * batch) {
    const auto row = [&](int i) { return start + i * teams + team; };
    uint4 k[batch] = {};
    uint4 v[batch] = {};
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (row(i) >= length) continue;
      k[i] = load_pack(keys + row(i) * head_width);
      v[i] = load_pack(values + row(i) * head_width);
    }
    float scores[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const float score = warp_sum<team_size>(dot(k[i], q)) * scale;
      scores[i] = row(i) < length ? score : -INFINITY;
    }
    own.add(scores, v);
  }
  finish_head(own, out + head * head_width);
}

}  // namespace

void gpt2_step(const Gpt2& model, const int* token, const int* position,
               float* hidden, float* logits, void* scratch,
               cudaStream_t stream) {
  const int width = model.width;
  const int heads = width / head_width;
  auto* query = static_cast<float*>(scratch);
  float* attended = query + width;
  float* halfway = attended + width;  // x, between the two steps of a layer
  float* expanded = halfway + width;

  float* x = hidden;
  embed<<<heads, head_width, 0, stream>>>(model, token, position, x);
  for (int i = 0; i < model.layer_count; ++i, x += width) {
    const Gpt2Layer& layer = model.layers[i];
    product(layer.qkv, 3 * width, width, Normalised{x, layer.attention_norm},
            ToQueryAndCache{query, layer.keys, layer.values, position, width,
                            model.context},
            stream);
    attend<<<heads, attention_block, 0, stream>>>(
        query, layer.keys, layer.values, position, model.context, attended);
    product(layer.attention_out, width, width, Plain{attended},
            AddResidual{x, halfway}, stream);
    product(layer.mlp_in, 4 * width, width, Normalised{halfway, layer.mlp_norm},
            Store<true>{expanded}, stream);
    product(layer.mlp_out, width, 4 * width, Plain{expanded},
            AddResidual{halfway, x + width}, stream);
  }
  product({model.token_embeddings, nullptr}, model.vocabulary, width,
          Normalised{x, model.final_norm}, Store<false>{logits}, stream);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
