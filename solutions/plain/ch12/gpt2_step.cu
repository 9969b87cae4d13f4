// One kernel for each kind of step. Only the bias, the GELU and the residual
// sum are fused, into the end of a product. That makes eight launches a layer.
#include <cfloat>

#include "chapters/ch12/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int head_width = gpt2_head_width;
constexpr int block_size = 256;
constexpr int rows_in_block = block_size / warp_size;
constexpr int attention_warps = 16;

__global__ void add_embeddings(Gpt2 model, const int* token,
                               const int* position, float* x) {
  const int c = blockIdx.x * head_width + threadIdx.x;
  const float of_token = model.token_embeddings[*token * model.width + c];
  const float of_position =
      model.position_embeddings[*position * model.width + c];
  x[c] = of_token + of_position;
}

// It is launched with one block.
__global__ void normalise(const float* x, Norm norm, float* out, int width) {
  float sum = 0;
  for (int c = threadIdx.x; c < width; c += block_size) sum += x[c];
  const float mean = block_sum(sum) / width;
  float squares = 0;
  for (int c = threadIdx.x; c < width; c += block_size) {
    squares += (x[c] - mean) * (x[c] - mean);
  }
  const float scale = rsqrtf(block_sum(squares) / width + gpt2_epsilon);
  for (int c = threadIdx.x; c < width; c += block_size) {
    out[c] = (x[c] - mean) * scale * __half2float(norm.gain[c]) +
             __half2float(norm.bias[c]);
  }
}

__device__ float gelu(float u) {
  constexpr float root_of_2_over_pi = 0.79788456f;
  return u / 2 * (1 + tanhf(root_of_2_over_pi * (u + 0.044715f * u * u * u)));
}

// What a product does with its sums before it stores them.
struct Ending {
  bool has_gelu = false;
  const float* residual = nullptr;
};

// A warp takes a row.
__global__ void multiply_rows(Linear linear, const float* x, float* y, int rows,
                              int columns, Ending ending) {
  const int row = blockIdx.x * rows_in_block + threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (row >= rows) return;  // a whole warp leaves, or none of it
  float sum = 0;
  for (int c = lane * pack; c < columns; c += warp_size * pack) {
    const uint4 weights = load_pack(linear.weights + row * columns + c);
    const float4 low = *reinterpret_cast<const float4*>(x + c);
    const float4 high = *reinterpret_cast<const float4*>(x + c + 4);
    const float inputs[pack] = {low.x,  low.y,  low.z,  low.w,
                                high.x, high.y, high.z, high.w};
#pragma unroll
    for (int i = 0; i < pack; ++i) sum += unpack(weights, i) * inputs[i];
  }
  sum = warp_sum(sum);
  if (lane != 0) return;
  if (linear.bias != nullptr) sum += __half2float(linear.bias[row]);
  if (ending.has_gelu) sum = gelu(sum);
  if (ending.residual != nullptr) sum += ending.residual[row];
  y[row] = sum;
}

// A block takes a head, and a thread takes a column.
__global__ void extend_cache(const float* qkv, Gpt2Layer layer,
                             const int* position, int width, int context) {
  const int from = blockIdx.x * head_width + threadIdx.x;
  const int to = (blockIdx.x * context + *position) * head_width + threadIdx.x;
  layer.keys[to] = qkv[width + from];
  layer.values[to] = qkv[2 * width + from];
}

// A block takes a head. Each warp runs the online softmax over its share of the
// keys, with two columns in each lane.
__global__ void attend_head(const float* queries, Gpt2Layer layer,
                            const int* position, int context, float* out) {
  __shared__ float largests[attention_warps];
  __shared__ float totals[attention_warps];
  __shared__ float sums[attention_warps][head_width];
  const int warp = threadIdx.x / warp_size;
  const int column = threadIdx.x % warp_size * 2;
  const float* query = queries + blockIdx.x * head_width + column;
  const auto pair = [&](const __half* cache, int row) {
    cache += (blockIdx.x * context + row) * head_width + column;
    return __half22float2(*reinterpret_cast<const __half2*>(cache));
  };

  float largest = -FLT_MAX;  // -infinity would give NaN in a warp with no keys
  float total = 0;
  float2 sum = {};
  for (int row = warp; row <= *position; row += attention_warps) {
    const float2 key = pair(layer.keys, row);
    const float2 value = pair(layer.values, row);
    const float score =
        warp_sum(query[0] * key.x + query[1] * key.y) * rsqrtf(head_width);
    const float grown = fmaxf(largest, score);
    const float shrink = __expf(largest - grown);
    const float weight = __expf(score - grown);
    largest = grown;
    total = total * shrink + weight;
    sum = {sum.x * shrink + weight * value.x,
           sum.y * shrink + weight * value.y};
  }
  if (column == 0) {
    largests[warp] = largest;
    totals[warp] = total;
  }
  sums[warp][column] = sum.x;
  sums[warp][column + 1] = sum.y;
  __syncthreads();  // a thread for each column merges what the warps wrote
  if (threadIdx.x >= head_width) return;

  for (const float each : largests) largest = fmaxf(largest, each);
  float merged_total = 0;
  float merged_sum = 0;
  for (int w = 0; w < attention_warps; ++w) {
    const float shrink = __expf(largests[w] - largest);
    merged_total += totals[w] * shrink;
    merged_sum += sums[w][threadIdx.x] * shrink;
  }
  out[blockIdx.x * head_width + threadIdx.x] = merged_sum / merged_total;
}

}  // namespace

void gpt2_step(const Gpt2& model, const int* token, const int* position,
               float* hidden, float* logits, void* scratch,
               cudaStream_t stream) {
  const int width = model.width;
  const int heads = width / head_width;
  auto* normalised = static_cast<float*>(scratch);
  float* qkv = normalised + width;
  float* attended = qkv + 3 * width;
  float* halfway = attended + width;
  float* expanded = halfway + width;
  const auto norm = [&](const float* x, Norm with) {
    normalise<<<1, block_size, 0, stream>>>(x, with, normalised, width);
  };
  const auto product = [&](Linear linear, const float* x, float* y, int rows,
                           int columns, Ending ending = {}) {
    multiply_rows<<<ceil_div(rows, rows_in_block), block_size, 0, stream>>>(
        linear, x, y, rows, columns, ending);
  };

  float* x = hidden;
  add_embeddings<<<heads, head_width, 0, stream>>>(model, token, position, x);
  for (int i = 0; i < model.layer_count; ++i, x += width) {
    const Gpt2Layer& layer = model.layers[i];
    norm(x, layer.attention_norm);
    product(layer.qkv, normalised, qkv, 3 * width, width);
    extend_cache<<<heads, head_width, 0, stream>>>(qkv, layer, position, width,
                                                   model.context);
    attend_head<<<heads, attention_warps * warp_size, 0, stream>>>(
        qkv, layer, position, model.context, attended);
    product(layer.attention_out, attended, halfway, width, width,
            {.residual = x});

    norm(halfway, layer.mlp_norm);
    product(layer.mlp_in, normalised, expanded, 4 * width, width,
            {.has_gelu = true});
    product(layer.mlp_out, expanded, x + width, width, 4 * width,
            {.residual = halfway});
  }
  norm(x, model.final_norm);
  product({model.token_embeddings, nullptr}, normalised, logits,
          model.vocabulary, width);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
