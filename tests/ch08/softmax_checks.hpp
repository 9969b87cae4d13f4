// What the tests of softmax and fast_softmax share.
#pragma once

#include "chapters/ch08/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch08/rows.hpp"
#include "tests/ch08/topics.hpp"

namespace ch08 {

inline constexpr std::size_t timed_values = 1 << 25;

// The share of a copy's speed that rows of so many columns must reach. It may be 0.
using CopyShare = double (*)(std::size_t columns);

grading::Problem softmax_problem(decltype(&workbook::softmax) softmax, CopyShare share);

inline grading::Shape plain_shape(std::size_t rows, std::size_t columns) {
  return {{rows, columns, static_cast<std::size_t>(Row::plain)}};
}

}  // namespace ch08
