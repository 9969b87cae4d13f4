// GPT-2 124M with random weights and a random cache, or a tiny model if that
// does not fit.
#pragma once

#include <deque>

#include "chapters/ch12/contract.hpp"
#include "common/lab/measure/halves.hpp"

namespace ch12 {

class RandomModel {
 public:
  RandomModel();

  // A step at `position()`, through the first `layer_count` layers.
  lab::Task step(int layer_count) const;

  const workbook::Gpt2& gpt2() const { return gpt2_; }
  int position() const { return gpt2_.context / 4; }

 private:
  __half* array(std::size_t n, double spread);
  workbook::Norm norm();
  workbook::Linear linear(std::size_t outputs, std::size_t inputs);

  workbook::Gpt2 gpt2_;
  std::deque<lab::DeviceBuffer<__half>> arrays_;
  std::vector<workbook::Gpt2Layer> layers_;
  lab::DeviceBuffer<int> token_and_position_{2};
  lab::DeviceBuffer<float> hidden_, logits_;
  lab::DeviceBuffer<std::byte> scratch_;
};

}  // namespace ch12
