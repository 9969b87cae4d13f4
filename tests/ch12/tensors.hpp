// Compares the tensors of a step in the order in which they are computed.
#pragma once

#include "tests/ch12/reference.hpp"

namespace ch12 {

// All that a step writes.
struct Results {
  std::vector<float> hidden, logits;
  std::vector<Cache> caches;
};

// Fails at the first tensor that is wrong. `before` is the caches as they were before the step.
void expect_tensors(const Step& step, const Results& results, const std::vector<Cache>& before);

}  // namespace ch12
