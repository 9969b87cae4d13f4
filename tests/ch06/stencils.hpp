// What the tests of this chapter share.
#pragma once

#include <fmt/ranges.h>

#include "chapters/ch06/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch06/topics.hpp"

namespace ch06 {

inline constexpr std::size_t longest_side = 1 << 15;

// An array as short as this holds small primes, so that a wrong sum can be checked by hand.
inline constexpr std::size_t most_by_hand = 12;
inline const grading::Values<float> pixels{.most_exponent = 50, .most_by_hand = most_by_hand};

inline double largest_magnitude(std::span<const float> values) {
  float largest = 0;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

// The index `centre + k - radius`, clamped to an array of `size`.
inline std::size_t neighbour(std::size_t centre, std::size_t k, std::size_t radius,
                             std::size_t size) {
  return std::clamp(centre + k, radius, radius + size - 1) - radius;
}

inline std::string position(const char* array, std::size_t index, std::size_t width) {
  return fmt::format("{}[{}] is in row {} and column {}", array, index, index / width,
                     index % width);
}

}  // namespace ch06
