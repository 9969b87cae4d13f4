// Compares an answer with the right one, and says what the difference shows.
#pragma once

#include <fmt/format.h>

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

// "That is the right value times 2", if each of several values is wrong by the same plain factor.
// One value is enough only for a round factor. Otherwise empty.
std::string common_factor(const std::vector<double>& actual, const std::vector<double>& expected);

// The values may be the end of a longer array, from index `start` on.
template <typename T>
std::optional<Finding> compare(const std::string& name, const std::vector<T>& actual,
                               const std::vector<T>& expected, double tolerance = 0,
                               std::size_t start = 0);

template <typename T>
std::optional<Finding> compare_element(const std::string& name, std::size_t index, T actual,
                                       T expected, double tolerance) {
  if (within(static_cast<double>(actual), static_cast<double>(expected), tolerance))
    return std::nullopt;
  if (is_garbage(actual))
    return Finding{topic::unwritten, fmt::format("{}[{}] is never written", name, index)};
  return Finding{topic::wrong_value,
                 fmt::format("{}[{}] is {}, but should be {}", name, index, actual, expected)};
}

template <typename T>
void expect_equal(const Array<T>& actual, const std::vector<T>& expected) {
  expect_none(compare(actual.name(), actual.download(), expected));
}

}  // namespace grading
