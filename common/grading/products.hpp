// Products of matrices on the CPU. Entry (i, j) is the sum over t of left(i, t) * right(j, t),
// whichever way the factors are stored.
#pragma once

#include "common/grading/sums.hpp"

namespace grading {

struct Factor {
  std::span<const float> period;
  // How far apart in memory its lines are, and the terms of one line.
  std::size_t line_step;
  std::size_t term_step;

  float operator()(std::size_t line, std::size_t term) const {
    const std::size_t i = line * line_step + term * term_step;
    return period[i < period.size() ? i : i % period.size()];
  }
};

struct Entry {
  std::size_t row;
  std::size_t column;
};

struct Product {
  std::size_t rows;
  std::size_t columns;
  std::size_t terms;
  Factor left;
  Factor right;
  double tolerance = sum_tolerance<float>;

  // Of the terms from `first` on.
  Sum sum(Entry entry, std::size_t first = 0) const;
  double value(Entry entry, std::size_t first = 0) const {
    return static_cast<double>(sum(entry, first).value);
  }
  bool accepts(Entry entry, float actual) const;
  bool is_large() const;  // too large to work out in full
};

// The output is stored row by row. The diagnosis is not used in a sample.
void expect_product(
    Case& c, const Output<float>& out, const Product& product,
    const std::function<Finding(const std::vector<float>& actual, Entry wrong)>& diagnosis);

// One triangle of XᵀX, blocked for the cache and vectorised: a rival in speed tests.
std::vector<float> gram_on_cpu(std::span<const float> x, std::size_t cases, std::size_t variables);

}  // namespace grading
