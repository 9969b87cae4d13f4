#include <algorithm>
#include <cmath>

#include "chapters/ch12/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

__global__ void embed(const __half* tokens, const __half* places, const int* token,
                      const int* position, float* x, int width) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  x[i] = __half2float(tokens[size_t(*token) * width + i]) +
         __half2float(places[size_t(*position) * width + i]);
}

__global__ void normalise(const float* x, Norm norm, float* y, int width) {
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += x[i];
  const float mean = block_sum(sum) / width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) squares += (x[i] - mean) * (x[i] - mean);
  const float inverse = rsqrtf(block_sum(squares) / width + gpt2_epsilon);
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    y[i] = (x[i] - mean) * inverse * __half2float(norm.gain[i]) + __half2float(norm.bias[i]);
}

__global__ void linear(Linear l, const float* x, const float* residual, float* y, int inputs,
                       int outputs, bool gelu) {
  const int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= outputs) return;
  float u = 0;
  for (int i = lane; i < inputs; i += 32)
    u += __half2float(l.weights[size_t(row) * inputs + i]) * x[i];
  u = warp_sum(u);
  if (lane != 0) return;
  if (l.bias) u += __half2float(l.bias[row]);
  if (gelu) u = 0.5f * u * (1 + tanhf(0.7978845608f * (u + 0.044715f * u * u * u)));
  y[row] = residual ? residual[row] + u : u;
}

__global__ void remember(const float* qkv, __half* keys, __half* values, const int* position,
                         int width, int context) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  const size_t at = (size_t(blockIdx.x) * context + *position) * 64 + threadIdx.x;
  keys[at] = __float2half(qkv[width + i]);
  values[at] = __float2half(qkv[2 * width + i]);
}

__global__ void attend(const float* qkv, const __half* keys, const __half* values,
                       const int* position, float* y, int context) {
  __shared__ float scores[8192];
  __shared__ float tops[8], sums[4][64];
  const int tid = threadIdx.x, count = *position + 1;
  const size_t base = size_t(blockIdx.x) * context * 64;
  float top = -INFINITY;
  for (int j = tid; j < count; j += 256) {
    float s = 0;
    for (int d = 0; d < 64; ++d)
      s += qkv[blockIdx.x * 64 + d] * __half2float(keys[base + j * 64 + d]);
    scores[j] = s * 0.125f;
    top = fmaxf(top, scores[j]);
  }
  top = warp_max(top);
  if (tid % 32 == 0) tops[tid / 32] = top;
  __syncthreads();
  for (int w = 0; w < 8; ++w) top = fmaxf(top, tops[w]);
  float total = 0;
  for (int j = tid; j < count; j += 256) {
    scores[j] = expf(scores[j] - top);
    total += scores[j];
  }
  total = block_sum(total);
  float acc = 0;
  for (int j = tid / 64; j < count; j += 4)
    acc += scores[j] * __half2float(values[base + j * 64 + tid % 64]);
  sums[tid / 64][tid % 64] = acc;
  __syncthreads();
  if (tid < 64)
    y[blockIdx.x * 64 + tid] = (sums[0][tid] + sums[1][tid] + sums[2][tid] + sums[3][tid]) / total;
}

}  // namespace

void gpt2_step(const Gpt2& model, const int* token, const int* position, float* hidden,
               float* logits, void* scratch, cudaStream_t stream) {
  const int w = model.width, heads = w / gpt2_head_width;
  float* normed = static_cast<float*>(scratch);
  float *qkv = normed + w, *mixed = qkv + 3 * w, *middle = mixed + w, *wide = middle + w;
  auto apply = [&](Linear l, const float* x, const float* residual, float* y, int inputs,
                   int outputs, bool gelu) {
    linear<<<(outputs + 3) / 4, 128, 0, stream>>>(l, x, residual, y, inputs, outputs, gelu);
  };
  embed<<<heads, 64, 0, stream>>>(model.token_embeddings, model.position_embeddings, token,
                                  position, hidden, w);
  for (int i = 0; i < model.layer_count; ++i) {
    const Gpt2Layer& layer = model.layers[i];
    float* x = hidden + i * w;
    normalise<<<1, 256, 0, stream>>>(x, layer.attention_norm, normed, w);
    apply(layer.qkv, normed, nullptr, qkv, w, 3 * w, false);
    remember<<<heads, 64, 0, stream>>>(qkv, layer.keys, layer.values, position, w, model.context);
    attend<<<heads, 256, 0, stream>>>(qkv, layer.keys, layer.values, position, mixed,
                                      model.context);
    apply(layer.attention_out, mixed, x, middle, w, w, false);
    normalise<<<1, 256, 0, stream>>>(middle, layer.mlp_norm, normed, w);
    apply(layer.mlp_in, normed, nullptr, wide, w, 4 * w, true);
    apply(layer.mlp_out, wide, middle, x + w, 4 * w, w, false);
  }
  normalise<<<1, 256, 0, stream>>>(hidden + model.layer_count * w, model.final_norm, normed, w);
  apply(Linear{model.token_embeddings, nullptr}, normed, nullptr, logits, w, model.vocabulary,
        false);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
