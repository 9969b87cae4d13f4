// What the wrong entries of a Gram matrix show.
#pragma once

#include "common/grading/sums.hpp"
#include "tests/ch04/reference.hpp"

namespace ch04 {

struct Entry {
  std::size_t row;
  std::size_t column;
  float actual;
  grading::Sum expected;
};

// `wrong` is not empty. Only exact sums can show a term that is missing or repeated.
grading::Finding diagnose(const std::vector<float>& gram, const Matrix& x, bool exact,
                          const std::vector<Entry>& wrong);

// Whether every entry is exactly the product of two columns, be they the right ones or not.
bool holds_products_of_columns(const std::vector<float>& gram, const Matrix& x);

}  // namespace ch04
