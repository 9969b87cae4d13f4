/// \file
/// Chapter 12: GPT-2, one token at a time.
///
/// The weights and the cache are halves. All other values, and all sums, are
/// floats. The structs are in host memory. Unless it says otherwise, a pointer
/// is a device pointer, aligned to 16 bytes. Matrices are stored row by row.
/// A block may use 48 KB of shared memory, or more if it asks its card.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>

namespace workbook {

/// The width of a head, in every size of GPT-2.
inline constexpr int gpt2_head_width = 64;

/// What a norm adds to the variance.
inline constexpr float gpt2_epsilon = 1e-5f;

/// Chapter 11's layer norm, of one row of `width` values.
struct Norm {
  const __half* gain;  ///< `width`
  const __half* bias;  ///< `width`
};

/// y = W × x + bias. W has a row for each output, so it is the transpose of the
/// matrix in GPT-2's published file.
struct Linear {
  const __half* weights;  ///< outputs × inputs
  const __half* bias;     ///< outputs
};

/// One layer of the model. It changes `x` in two steps:
///
///     x += attention_out(attention(qkv(attention_norm(x))))
///     x += mlp_out(gelu(mlp_in(mlp_norm(x))))
///
/// Head `h` has the elements from `h * gpt2_head_width` on, in the query, the
/// key, the value and the result of the attention. The scores are scaled as in
/// chapter 10.
///
/// `gelu(u)` is `u / 2 * (1 + tanh(sqrt(2 / π) * (u + 0.044715 * u³)))`.
struct Gpt2Layer {
  Norm attention_norm;   ///< before `qkv`
  Linear qkv;            ///< to all heads' queries, then keys, then values
  Linear attention_out;  ///< from `width` to `width`
  Norm mlp_norm;         ///< before `mlp_in`
  Linear mlp_in;         ///< from `width` to 4 × `width`
  Linear mlp_out;        ///< from 4 × `width` to `width`
  __half* keys;          ///< the cache: heads × `context` × `gpt2_head_width`
  __half* values;        ///< the same
};

/// A model and its cache. The sizes in brackets are those of GPT-2 124M.
struct Gpt2 {
  int layer_count;  ///< from 0 to 48 (12)
  int width;        ///< a multiple of `gpt2_head_width`, from 64 to 2,048 (768)
  int vocabulary;   ///< from 1 to 2^17 (50,257)
  int context;      ///< from 1 to 2^13 (1,024)
  const __half* token_embeddings;     ///< `vocabulary` × `width`
  const __half* position_embeddings;  ///< `context` × `width`
  const Gpt2Layer* layers;            ///< in host memory
  Norm final_norm;                    ///< before the logits
};

/// The size of `scratch`: device memory for your own use during one call. It is
/// aligned to 256 bytes.
constexpr std::size_t gpt2_scratch_bytes(int width) {
  return sizeof(float) * 64 * width;
}

/// Runs the model on `*token`, which stands at `*position` in the text.
///
/// 1. Row 0 of `hidden` is the token's embedding plus the position's.
/// 2. Layer `i` turns row `i` of `hidden` into row `i + 1`. It puts each head's
///    key and value in row `*position` of its cache, and attends to the rows 0
///    to `*position` as they are stored there. Earlier calls have filled the
///    earlier rows. Later rows hold garbage, and must stay as they are.
/// 3. `logits` is `token_embeddings` × `final_norm` of the last row of
///    `hidden`.
///
/// `hidden` is (`layer_count` + 1) × `width`, and `logits` has `vocabulary`
/// elements. They and `scratch` hold garbage on entry.
///
/// `token` and `position` are in device memory, aligned only to an `int`, and
/// their values are in range. The call is captured in a graph once, and that
/// graph is replayed for every position. So it may not wait for the GPU, nor
/// call `cudaMalloc` or `cudaFree`. All work goes on `stream`. Your own kernels
/// do the work: not cuBLAS, CUB, Thrust or the CPU.
///
/// Each tensor is compared with what follows from your own earlier tensors. An
/// element's error may be 2^-8 of the sum of its magnitude and the tensor's
/// root mean square. A scaled score is from -1,000 to 1,000. The mean of a row
/// of `hidden` is at most 1,000 times its standard deviation.
///
/// There are three milestones, which are checked in this order: the embedding
/// and the logits, with no layers; one layer; and the whole model.
///
/// Speed: a replay is at least a tenth as fast as a copy that moves as many
/// bytes, with the sizes of GPT-2 124M, at position 256.
void gpt2_step(const Gpt2& model, const int* token, const int* position,
               float* hidden, float* logits, void* scratch,
               cudaStream_t stream);

}  // namespace workbook
