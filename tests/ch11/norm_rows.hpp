// What the tests of layer_norm and layer_norm_backward share: rows, and their statistics.
#pragma once

#include "chapters/ch11/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch11/topics.hpp"

namespace ch11 {

enum Rows : std::size_t {
  ordinary_rows,
  narrow_rows,  // the variance is near epsilon
  far_rows,     // the mean is 10,000 times the standard deviation
  rows_with_outlier
};

// Its parameters are rows, columns and values, which is one of the kinds above.
grading::Problem norm_problem(void (*check)(grading::Case&), std::vector<std::string> arrays);

grading::Input<float> rows_of(grading::Case& c);
grading::Input<float> gains_of(grading::Case& c, const std::string& name);

struct Statistics {
  Statistics(const grading::Input<float>& in, std::size_t row, std::size_t columns);

  double normalised(float value) const { return (value - mean) * scale; }

  double mean = 0;
  double variance = 0;
  double scale;
  double error;  // that is allowed in a normalised value n, as a share of 1 + |n|
};

// Adds the likely cause, if the case is one of far_rows.
grading::Finding with_cancellation(const grading::Case& c, const grading::Finding& finding);

}  // namespace ch11
