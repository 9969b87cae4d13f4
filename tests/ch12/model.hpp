// A GPT-2 with seeded weights, on the device and on the host.
#pragma once

#include "chapters/ch12/contract.hpp"
#include "common/grading/case.hpp"

namespace ch12 {

// Some weights are zeros at first, so that each half of a layer is checked alone.
enum Weights : std::size_t {
  ordinary_weights,
  only_mlp,
  only_attention,
  tiny_embeddings,   // their variance is near epsilon
  large_mean,        // of the embeddings, beside their spread
  far_scores,        // far above 0 in some heads, and far below in others
  large_activations  // in the hundreds, as in the real model
};

inline std::size_t context_for(std::size_t position) {
  return std::min<std::size_t>(4 * position + 5, 1 << 13);
}

using Halves = grading::Input<__half, float>;

// A norm's gain or a matrix, and the bias.
struct Pair {
  Halves weights, bias;
};

struct Layer {
  Pair attention_norm, qkv, attention_out, mlp_norm, mlp_in, mlp_out;
  Halves keys, values;
};

struct Model {
  // From the parameters width, layer_count, vocabulary, position and weights. The cache is filled
  // up to that position.
  explicit Model(grading::Case& c);

  std::size_t width;
  std::size_t context;
  Weights kind;
  Halves token_embeddings, position_embeddings;
  std::vector<Layer> layers;
  Pair final_norm;
  workbook::Gpt2 on_device;
};

}  // namespace ch12
