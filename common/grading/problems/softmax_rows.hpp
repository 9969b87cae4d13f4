// Rows that try a softmax in different ways, and their right results.
#pragma once

#include <span>
#include <string>

#include "common/grading/values.hpp"

namespace grading::softmax {

enum class Row : std::size_t {
  small,      // any formula gets these right
  high,       // exp overflows
  low,        // exp gives 0 for the whole row
  one_high,   // the maximum of part of the row will not do
  last_only,  // the rest are -infinity
  masked,     // runs of -infinity
  mixed,      // each row is of the next of the kinds above
  plain       // small ones, for a case that is about something else
};

// The kind that one row of such a matrix has.
Row kind_of_row(Row values, std::size_t row);

// Continues "With rows = 1, columns = 2 and ".
std::string describe(Row values);

void fill_row(std::span<float> row, Row kind, Random& random);

void softmax_on_cpu(std::span<const float> row, std::span<float> results);

}  // namespace grading::softmax
