#include "chapters/ch12/lab/random_model.hpp"

#include <cmath>
#include <numeric>

#include "common/lab/lab.hpp"

namespace ch12 {

using namespace lab;
using namespace workbook;

namespace {

Gpt2 sizes_that_fit() {
  const bool fits = fitting(1 << 28, sizeof(__half)) == 1 << 28;
  Gpt2 model{};
  model.layer_count = fits ? 12 : 2;
  model.width = fits ? 768 : 64;
  model.vocabulary = fits ? 50'257 : 16;
  model.context = fits ? 1024 : 8;
  return model;
}

// The grader checks every tensor. Here, the last logit must follow from the
// last row of `hidden`, which shows that the step has run to its end.
void verify(const Gpt2& model, const float* hidden, const float* logits) {
  const std::size_t width = model.width;
  std::vector<float> x = to_host(hidden + model.layer_count * width, width);
  const double mean = std::reduce(x.begin(), x.end(), 0.0) / model.width;
  for (float& value : x) value -= static_cast<float>(mean);
  const double variance =
      std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / model.width;
  const auto gain = as_floats(model.final_norm.gain, width);
  const auto bias = as_floats(model.final_norm.bias, width);
  const auto row =
      as_floats(model.token_embeddings + (model.vocabulary - 1) * width, width);
  double error = to_host(logits + model.vocabulary - 1, 1)[0];
  for (std::size_t c = 0; c < width; ++c) {
    error -= row[c] *
             (x[c] / std::sqrt(variance + gpt2_epsilon) * gain[c] + bias[c]);
  }
  expect(std::abs(error) < 0.1, "the last logit");
}

}  // namespace

RandomModel::RandomModel()
    : gpt2_(sizes_that_fit()),
      hidden_((gpt2_.layer_count + 1UL) * gpt2_.width),
      logits_(gpt2_.vocabulary),
      scratch_(gpt2_scratch_bytes(gpt2_.width)) {
  const std::size_t width = gpt2_.width;
  gpt2_.token_embeddings = array(gpt2_.vocabulary * width, 1);
  gpt2_.position_embeddings = array(gpt2_.context * width, 1);
  for (int i = 0; i < gpt2_.layer_count; ++i) {
    layers_.push_back(
        {norm(), linear(3 * width, width), linear(width, width), norm(),
         linear(4 * width, width), linear(width, 4 * width),
         array(gpt2_.context * width, 1), array(gpt2_.context * width, 1)});
  }
  gpt2_.layers = layers_.data();
  gpt2_.final_norm = norm();
  const int inputs[] = {0, position()};
  copy(token_and_position_.data(), inputs, 2);
  CUDA_CHECK(cudaStreamSynchronize(stream()));
}

Task RandomModel::step(int layer_count) const {
  Gpt2 model = gpt2_;
  model.layer_count = layer_count;
  const int* token = token_and_position_.data();
  return {[=, this] {
            gpt2_step(model, token, token + 1, hidden_.data(), logits_.data(),
                      scratch_.data(), stream());
          },
          [this] { poison(logits_.data(), logits_.size()); },
          [=, this] { verify(model, hidden_.data(), logits_.data()); }};
}

__half* RandomModel::array(std::size_t n, double spread) {
  return arrays_.emplace_back(random_halves(n, spread)).data();
}

Norm RandomModel::norm() {
  return {array(gpt2_.width, 1), array(gpt2_.width, 1)};
}

Linear RandomModel::linear(std::size_t outputs, std::size_t inputs) {
  return {array(outputs * inputs, 1 / std::sqrt(inputs)), array(outputs, 1)};
}

}  // namespace ch12
