#include "chapters/ch12/lab/random_model.hpp"
#include "common/lab/lab.hpp"
#include "common/lab/measure/pytorch.hpp"

namespace ch12 {
namespace {

using namespace lab;

Comparison beside_pytorch() {
  const RandomModel model;
  const std::size_t layers = model.gpt2().layer_count;
  const std::size_t width = model.gpt2().width;
  const std::size_t vocabulary = model.gpt2().vocabulary;
  const std::size_t position = model.position();
  const Pytorch peer{
      "PyTorch", "gpt2_step", {{layers, width, vocabulary, position}}};
  // A layer has 12 squares of weights, and a key and a value for each position.
  const std::size_t halves =
      (layers * (12 * width + 2 * position) + vocabulary) * width;
  return peer.compare(count(layers) + " layers of " + count(width) +
                          ", at position " + count(position),
                      model.step(model.gpt2().layer_count), peer.cases[0],
                      {.bytes = static_cast<double>(halves * sizeof(__half))});
}

const Bench rows{{"gpt2_step", 2.5, beside_pytorch}};

}  // namespace
}  // namespace ch12
