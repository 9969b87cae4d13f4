// Time a step of GPT-2 with more and more layers, with and without a graph.
#include <deque>
#include <numeric>

#include "chapters/ch12/contract.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/graph.hpp"
#include "common/lab/measure/halves.hpp"

namespace ch12 {
namespace {

using namespace lab;
using namespace workbook;

// GPT-2 124M with random weights and a random cache, or a tiny model if that
// does not fit.
class RandomModel {
 public:
  RandomModel() {
    const bool fits = fitting(1 << 28, sizeof(__half)) == 1 << 28;
    gpt2.layer_count = fits ? 12 : 2;
    gpt2.width = fits ? 768 : 64;
    gpt2.vocabulary = fits ? 50'257 : 16;
    gpt2.context = fits ? 1024 : 8;
    const std::size_t width = gpt2.width;
    gpt2.token_embeddings = array(gpt2.vocabulary * width, 1);
    gpt2.position_embeddings = array(gpt2.context * width, 1);
    for (int i = 0; i < gpt2.layer_count; ++i) {
      layers_.push_back(
          {norm(), linear(3 * width, width), linear(width, width), norm(),
           linear(4 * width, width), linear(width, 4 * width),
           array(gpt2.context * width, 1), array(gpt2.context * width, 1)});
    }
    gpt2.layers = layers_.data();
    gpt2.final_norm = norm();
  }

  Gpt2 gpt2{};

 private:
  __half* array(std::size_t n, double spread) {
    return arrays_.emplace_back(random_halves(n, spread)).data();
  }
  Norm norm() { return {array(gpt2.width, 1), array(gpt2.width, 1)}; }
  Linear linear(std::size_t outputs, std::size_t inputs) {
    return {array(outputs * inputs, 1 / std::sqrt(inputs)), array(outputs, 1)};
  }

  std::deque<DeviceBuffer<__half>> arrays_;
  std::vector<Gpt2Layer> layers_;
};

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

void measure() {
  const RandomModel whole;
  Gpt2 model = whole.gpt2;
  const int token_and_position[] = {0, model.context / 4};
  const DeviceBuffer<int> inputs(2);
  copy(inputs.data(), token_and_position, 2);
  const DeviceBuffer<float> hidden((model.layer_count + 1UL) * model.width);
  const DeviceBuffer<float> logits(model.vocabulary);
  const DeviceBuffer<std::byte> scratch(gpt2_scratch_bytes(model.width));
  const auto step = [&] {
    gpt2_step(model, inputs.data(), inputs.data() + 1, hidden.data(),
              logits.data(), scratch.data(), stream());
  };
  const auto checked = [&](const Action& run) {
    return Task{run, [&] { poison(logits.data(), logits.size()); },
                [&] { verify(model, hidden.data(), logits.data()); }};
  };
  for (int layers = 0; layers <= whole.gpt2.layer_count; layers += 2) {
    model.layer_count = layers;
    const Graph graph(step, 1);
    record("plain launches", layers, time(checked(step), until_idle));
    record("a graph", layers,
           time(checked([&] { graph.replay(); }), until_idle));
  }
}

Sentences finding(const Results& results) {
  const Series graph = results["a graph"];
  const double of_layers = graph.last().value - graph.first().value;
  return {say("With {} layers, a graph makes {} tokens a second, which is {} "
              "times as many as plain launches make.",
              {count(graph.last().x), figure(1 / graph.last().value),
               figure((results["plain launches"] / graph).last().value)}),
          say("In the graph, the layers take {}% of the time. The rest is the "
              "embedding and the logits.",
              {figure(100 * of_layers / graph.last().value)})};
}

const Lab experiment({.number = 1,
                      .name = "layers",
                      .title = "One step of GPT-2",
                      .x = {"layers"},
                      .value = {"time"},
                      .parts = {{"gpt2_step", measure}},
                      .finding = finding});

}  // namespace
}  // namespace ch12
