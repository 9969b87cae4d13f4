// What the tests of this chapter share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/grading/grading.hpp"

namespace ch06 {

// Each has a section in the lesson.
namespace own_topic {
inline constexpr const char* not_clamped = "not-clamped";
inline constexpr const char* no_halo_tile = "no-halo-tile";
inline constexpr const char* weights_misread = "weights-misread";
inline constexpr const char* stale_weights = "stale-weights";
inline constexpr const char* pixels_reloaded = "pixels-reloaded";
inline constexpr const char* result_in_spare = "result-in-spare";
inline constexpr const char* edge_changed = "edge-changed";
}  // namespace own_topic

inline constexpr std::size_t longest_side = 1 << 15;
inline constexpr double largest_value = 100;  // of those that values_for() gives

// An array as short as this holds small primes, so that a wrong sum can be checked by hand.
inline constexpr std::size_t most_by_hand = 12;

inline std::vector<float> values_for(grading::Random& random, std::size_t count) {
  return count <= most_by_hand ? grading::first_primes<float>(count)
                               : grading::random_values<float>(random, count);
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
