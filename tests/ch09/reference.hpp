// Products of matrices on the CPU. Entry (i, j) is the sum over t of left(i, t) * right(j, t),
// whichever way the factors are stored.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "common/grading/sums.hpp"

namespace ch09 {

inline constexpr double tolerance = 0x1p-8;  // as a share of the products' magnitudes

struct Sides {
  std::size_t rows;
  std::size_t columns;
  std::size_t terms;
};

// How far apart in memory a factor's lines are, and the terms of one line.
struct Steps {
  std::size_t line;
  std::size_t term;
};

struct Factor {
  std::span<const float> values;
  Steps steps;

  double operator()(std::size_t line, std::size_t term) const {
    return values[line * steps.line + term * steps.term];
  }
};

struct Entry {
  std::size_t row;
  std::size_t column;
};

struct Reference {
  Sides sides;
  Factor left;
  Factor right;
  bool is_exact;

  // Of the terms from `first` on.
  grading::Sum sum(Entry entry, std::size_t first = 0) const;
  bool accepts(Entry entry, float actual) const;
  std::optional<Entry> first_wrong(std::span<const float> actual, grading::Random& random) const;
};

}  // namespace ch09
