// Compares an answer with the right one, and says what the difference shows.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/grading/buffer.hpp"
#include "common/grading/report.hpp"

namespace grading {

// Never true of a NaN.
bool within(double actual, double expected, double tolerance);

// Whether `value` is still what the output held on entry.
template <typename T>
bool is_garbage(T value);

// The values may be the end of a longer array, from index `start` on.
template <typename T>
std::optional<Finding> compare(const std::string& name, const std::vector<T>& actual,
                               const std::vector<T>& expected, double tolerance = 0,
                               std::size_t start = 0);

template <typename T>
void expect_equal(const Array<T>& actual, const std::vector<T>& expected) {
  expect_none(compare(actual.name(), actual.download(), expected));
}

}  // namespace grading
