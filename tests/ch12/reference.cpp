#include "tests/ch12/reference.hpp"

#include <numbers>
#include <numeric>

namespace ch12 {
namespace {

using enum Mistake;

constexpr std::size_t head_width = workbook::gpt2_head_width;

Tensor operator+(Tensor a, const Tensor& b) {
  std::ranges::transform(a, b, a.begin(), std::plus());
  return a;
}

}  // namespace

Tensor Step::embedding() const {
  const std::size_t row = mistake == first_position ? 0 : position;
  Tensor x(model.width);
  for (std::size_t c = 0; c < x.size(); ++c) {
    x[c] = model.token_embeddings[token * x.size() + c];
    if (mistake != no_position) x[c] += model.position_embeddings[row * x.size() + c];
  }
  return x;
}

Tensor Step::normalised(const Pair& norm, Tensor x) const {
  if (mistake == no_norm) return x;
  const auto count = static_cast<double>(x.size());
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / count;
  for (double& value : x) value -= mean;
  const double variance = std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / count;
  const double deviation =
      std::sqrt(variance + (mistake == no_epsilon ? 0 : workbook::gpt2_epsilon));
  for (std::size_t c = 0; c < x.size(); ++c)
    x[c] = x[c] / deviation * norm.weights[c] + norm.bias[c];
  return x;
}

Tensor Step::product(const Pair& linear, const Tensor& x, std::size_t first,
                     std::size_t count) const {
  const std::size_t row_step = mistake == transposed ? 1 : x.size();
  const std::size_t column_step = mistake == transposed ? linear.weights.size / x.size() : 1;
  Tensor y(count);
  for (std::size_t row = first; row < first + count; ++row) {
    double sum = mistake == no_bias || linear.bias.size == 0 ? 0 : linear.bias[row];
    for (std::size_t c = 0; c < x.size(); ++c)
      sum += linear.weights[row * row_step + c * column_step] * x[c];
    y[row - first] = sum;
  }
  return y;
}

Tensor Step::projection(const Layer& layer, const Tensor& x, std::size_t part) const {
  return product(layer.qkv, normalised(layer.attention_norm, x), part * x.size(), x.size());
}

Tensor Step::attention(const Tensor& queries, const Cache& cache) const {
  const std::size_t first = mistake == only_own_key ? position : 0;
  const std::size_t end = mistake == own_key_missed && position > 0 ? position : position + 1;
  const double scale = mistake == no_scale ? 1 : 1 / std::sqrt(head_width);
  Tensor out(queries.size());
  for (std::size_t left = 0; left < out.size(); left += head_width) {
    const auto at = [&](const std::vector<__half>& rows, std::size_t j, std::size_t c) {
      return __half2float(rows[left * model.context + (first + j) * head_width + c]);
    };
    Tensor weights(end - first);
    for (std::size_t j = 0; j < weights.size(); ++j) {
      for (std::size_t c = 0; c < head_width; ++c)
        weights[j] += queries[left + c] * at(cache.keys, j, c) * scale;
    }
    const double largest = std::ranges::max(weights);
    for (double& weight : weights) weight = std::exp(weight - largest);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t j = 0; j < weights.size(); ++j) {
      for (std::size_t c = 0; c < head_width; ++c)
        out[left + c] += weights[j] / total * at(cache.values, j, c);
    }
  }
  return out;
}

double Step::activation(double u) const {
  if (mistake == no_activation) return u;
  if (mistake == relu) return std::max(u, 0.0);
  if (mistake == sigmoid_gelu) return u / (1 + std::exp(-1.702 * u));
  return u / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (u + 0.044715 * u * u * u)));
}

Tensor Step::after_layer(const Layer& layer, const Tensor& x, const Cache& cache) const {
  const std::size_t width = x.size();
  const Tensor attended =
      model.kind == only_mlp ? Tensor(width) : attention(projection(layer, x, 0), cache);
  Tensor halfway = product(layer.attention_out, attended, 0, width);
  if (mistake != no_attention_residual) halfway = halfway + x;

  const Tensor input = normalised(layer.mlp_norm, mistake == mlp_before_attention ? x : halfway);
  Tensor expanded = product(layer.mlp_in, input, 0, 4 * width);
  for (double& value : expanded) value = activation(value);
  Tensor y = product(layer.mlp_out, expanded, 0, width);
  if (mistake == no_mlp_residual) return y;
  return y + (mistake == attention_dropped ? x : halfway);
}

Tensor Step::logits(const Tensor& x) const {
  return product({model.token_embeddings, {}}, normalised(model.final_norm, x), 0,
                 model.token_embeddings.size / x.size());
}

}  // namespace ch12
