// Inputs and checks for sums of products, whose rounding depends on the order of the terms.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "common/grading/report.hpp"
#include "common/grading/values.hpp"

namespace grading {

template <typename T>
struct Factors {
  std::vector<T> a;
  std::vector<T> b;
};

// Whole numbers whose products' magnitudes add up to no more than T holds exactly, so that every
// order of summing gives the same result. They are as large as that allows, so that a narrower type
// does not. No product is zero until n leaves no choice.
template <typename T>
Factors<T> exact_factors(Random& random, std::size_t n);

// Fractions of both signs. Most products are positive, so the sum is far outside the tolerance of
// 0.
template <typename T>
Factors<T> rounded_factors(Random& random, std::size_t n);

// Fractions of very different sizes whose products nearly cancel, so that the last bits of every
// partial sum show in the total, and with them the order of the additions.
template <typename T>
Factors<T> cancelling_factors(Random& random, std::size_t n);

// The pattern for a Sample's input to sums of `terms` products: 1 and -1. On a GPU, which runs
// any size whole, enough of them are 0 to keep each sum exact.
template <typename T>
std::vector<T> signs_for_sample(Random& random, std::size_t terms);

// The error allowed, as a share of the sum of the products' magnitudes.
template <typename T>
inline constexpr double sum_tolerance = std::is_same_v<T, float> ? 0x1p-12 : 0x1p-40;

struct Sum {
  double value = 0;
  double magnitude = 0;
};

// In higher precision than T.
template <typename T>
Sum sum_of_products(std::span<const T> a, std::span<const T> b);

// Says how an exact sum is wrong, if it is off by a factor, or has a run of terms missing or twice.
// The terms must be large or prime, so that a match is no chance. `noun` is what an index counts.
template <typename T>
std::optional<Finding> explain_sum(double actual, std::span<const T> a, std::span<const T> b,
                                   const std::string& noun);

// `tolerance` is a share of the magnitude; 0 asks for the exact sum.
template <typename T>
std::optional<Finding> compare_sum(const std::string& name, T actual, std::span<const T> a,
                                   std::span<const T> b, double tolerance);

}  // namespace grading
