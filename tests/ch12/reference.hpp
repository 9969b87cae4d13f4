// One step of GPT-2 in doubles, tensor by tensor. It can also make each of the usual mistakes, so
// that a wrong tensor can be recognised.
#pragma once

#include "tests/ch12/model.hpp"

namespace ch12 {

using Tensor = std::vector<double>;

enum class Mistake {
  none,
  no_position,
  first_position,
  no_norm,
  no_epsilon,
  no_bias,
  transposed,
  no_scale,
  own_key_missed,
  only_own_key,
  no_activation,
  relu,
  sigmoid_gelu,
  no_attention_residual,
  no_mlp_residual,
  attention_dropped,
  mlp_before_attention
};

// One layer's cache, as the answer has left it.
struct Cache {
  std::vector<__half> keys, values;
};

struct Step {
  const Model& model;
  std::size_t token;
  std::size_t position;
  Mistake mistake = Mistake::none;

  Tensor embedding() const;
  // `part` is 0 for the queries, 1 for the keys and 2 for the values.
  Tensor projection(const Layer& layer, const Tensor& x, std::size_t part) const;
  Tensor after_layer(const Layer& layer, const Tensor& x, const Cache& cache) const;
  Tensor logits(const Tensor& x) const;

 private:
  Tensor normalised(const Pair& norm, Tensor x) const;
  Tensor product(const Pair& linear, const Tensor& x, std::size_t first, std::size_t count) const;
  Tensor attention(const Tensor& queries, const Cache& cache) const;
  double activation(double u) const;
};

}  // namespace ch12
