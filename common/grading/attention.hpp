// Inputs and reference results for attention. It is all in headers, so that a student builds it
// only on reaching a chapter that uses it.
#pragma once

#include <array>
#include <cmath>

#include "common/grading/halves.hpp"
#include "common/grading/problem.hpp"

namespace grading::attention {

// What a case's inputs are designed to show, from the simplest up.
enum Inputs : std::size_t {
  equal_scores,  // only the indices, the mask and the division matter
  small_scores,
  sink,  // the first key has nearly all the weight and no value, so only tiny weights count
  marked_values,  // each key adds to one column alone, so one that is missed shows in a long sum
  rising_scores,
  one_high_score,
  high_scores,
  low_scores,
  large_values  // their sum does not fit in a half
};

inline Parameter inputs_parameter() {
  Parameter inputs = setting("inputs", 0, large_values, {equal_scores, small_scores}, small_scores);
  inputs.words = [](std::size_t kind) {
    return std::array{"equal scores",
                      "",
                      "a first key that scores 15 more than the rest and has a value of 0",
                      "one value in each row of V",
                      "scores that rise along the keys",
                      "one score far above the rest",
                      "scores far above 0",
                      "scores far below 0",
                      "values near the largest half"}
        .at(kind);
  };
  return inputs;
}

inline Parameter width_parameter() {
  Parameter width = setting("width", 64, 128, {64});
  width.multiple = 64;
  return width;
}

inline const std::vector patterns{Pattern::zeros, Pattern::constant, Pattern::positive,
                                  Pattern::tiny};

struct Sizes {
  std::size_t heads;
  std::size_t queries;   // in each head
  std::size_t length;    // the keys in use
  std::size_t capacity;  // the rows from `length` on hold NaN
  std::size_t width;
  bool causal = false;
};

struct Job : Sizes {
  Inputs inputs;
  Input<__half, float> q, k, v;
};

// Column 0 of Q is this constant, so column 0 of K adds a chosen offset to every score of a key.
// With this half, the lowest scores come within a few units of the contracts' limit.
inline constexpr double lever = 32 - 0x1p-6;

inline double offset_of_score(Inputs inputs, std::size_t key, std::size_t length) {
  if (inputs == sink) return key == 0 ? 15 : 0;
  const bool is_chosen = key == length - 1 - length / 5;
  return inputs == rising_scores    ? 40 * static_cast<double>(key) / static_cast<double>(length)
         : inputs == one_high_score ? (is_chosen ? 200 : 0)
         : inputs == high_scores    ? 9000
                                    : -9996;
}

// The case has a parameter from inputs_parameter(). `names` are those of Q, K and V.
inline Job make_job(Case& c, const Sizes& sizes, const std::array<const char*, 3>& names) {
  const Inputs inputs = c.is_sample() ? small_scores : static_cast<Inputs>(c["inputs"]);
  const bool has_offsets = inputs == sink || (inputs >= rising_scores && inputs <= low_scores);
  const double spread = inputs == sink || inputs == marked_values || inputs == low_scores ? 1 : 2;
  // `element(row, column, noise)` is called for the first `used` of each head's rows.
  const auto matrix = [&](const char* name, std::size_t rows, std::size_t used, auto element) {
    const auto make = [&](Random& random, std::size_t count) {
      std::vector<float> values(count);
      for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = c.is_sample() ? 0 : i / sizes.width % rows;
        values[i] = row < used || c.is_sample()
                        ? static_cast<float>(element(row, i % sizes.width, random.signed_unit()))
                        : NAN;
      }
      return values;
    };
    return c.input<__half, float>(name, sizes.heads * rows * sizes.width, {make, 10});
  };
  const auto query = [&](std::size_t, std::size_t column, double noise) {
    return inputs == equal_scores ? 0 : has_offsets && column == 0 ? lever : spread * noise;
  };
  const auto key = [&](std::size_t row, std::size_t column, double noise) {
    if (!has_offsets || column != 0) return spread * noise;
    return offset_of_score(inputs, row, sizes.length) * std::sqrt(sizes.width) / lever;
  };
  const auto value = [&](std::size_t row, std::size_t column, double noise) {
    if (inputs == sink) return row == 0 ? 0 : 1000 + 500 * noise;
    if (inputs == marked_values) return row % sizes.width == column ? 100 + 50 * noise : 0;
    return inputs == large_values ? 50'000 + 10'000 * noise : 4 * noise;
  };
  return {sizes, inputs, matrix(names[0], sizes.queries, sizes.queries, query),
          matrix(names[1], sizes.capacity, sizes.length, key),
          matrix(names[2], sizes.capacity, sizes.length, value)};
}

// A way to compute one row of the output. Every way but right_method() is a mistake.
struct Method {
  double scale;
  std::size_t first_key;
  std::size_t end_key;
  std::size_t padding = 0;  // further keys, with a score of 0 and no value
  std::size_t tile = SIZE_MAX;
  bool rescales_sums = true;
  bool rescales_total = true;
  bool divides = true;
};

inline Method right_method(const Job& job, std::size_t row) {
  return {1 / std::sqrt(job.width), 0, job.causal ? row % job.queries + 1 : job.length};
}

// `row` counts the queries of all the heads.
inline std::vector<Expected> attend(const Job& job, std::size_t row, const Method& method) {
  const std::size_t start = (row / job.queries * job.capacity + method.first_key) * job.width;
  std::vector<double> scores(method.end_key - method.first_key + method.padding);
  double largest_magnitude = 0;
  for (std::size_t j = 0; j < scores.size() - method.padding; ++j) {
    double magnitude = 0;
    for (std::size_t c = 0; c < job.width; ++c) {
      const double product = job.q[row * job.width + c] * job.k[start + j * job.width + c];
      scores[j] += product;
      magnitude += std::abs(product);
    }
    scores[j] *= method.scale;
    largest_magnitude = std::max(largest_magnitude, magnitude / std::sqrt(job.width));
  }

  std::vector<Expected> sums(job.width, 0);
  double largest = -INFINITY;
  double total = 0;
  for (std::size_t j = 0; j < scores.size(); ++j) {
    if (j % method.tile == 0) {
      const auto tile = std::span(scores).subspan(j, std::min(method.tile, scores.size() - j));
      const double grown = std::max(largest, std::ranges::max(tile));
      const double shrink = std::exp(std::exchange(largest, grown) - grown);
      if (method.rescales_total) total *= shrink;
      for (Expected& sum : sums) sum.value *= method.rescales_sums ? shrink : 1;
    }
    const double weight = std::exp(scores[j] - largest);
    // The last term is for a weight that is too small for a half.
    const double error = weight * (0x1p-8 + 0x1p-16 * largest_magnitude) + 0x1p-24;
    total += weight;
    for (std::size_t c = 0; c < job.width && j < scores.size() - method.padding; ++c) {
      const double value = job.v[start + j * job.width + c];
      sums[c].value += weight * value;
      sums[c].tolerance += error * std::abs(value);
    }
  }
  const double divisor = method.divides && total > 0 ? total : 1;
  for (Expected& sum : sums) sum = {sum.value / divisor, sum.tolerance / divisor + 0x1p-24};
  return sums;
}

}  // namespace grading::attention
