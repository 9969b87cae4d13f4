// Looks for the simplest case that shows a wrong answer.
#pragma once

#include "common/grading/problem.hpp"

namespace grading {

// Calls `check`. If that fails, it fails with the simplest shape that it can find with the same
// topic: with ordinary values, no misalignment, the least sizes, and numbers to check by hand.
void check_and_shrink(const Problem& problem, const Shape& shape,
                      const std::function<void(const Shape&)>& check);

}  // namespace grading
