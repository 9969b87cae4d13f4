// Inputs and checks for sums of products, whose rounding depends on the order of the terms.
#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "common/grading/case.hpp"

namespace grading {

// The two factors of a dot product. They are whole numbers whose products' magnitudes add up to no
// more than T holds exactly, so that every order of summing gives the same result. They are as
// large as that allows, so that a narrower type does not. In a sample each product is 1.
template <typename T>
Values<T> dot_factor(std::size_t n, bool is_second, bool is_sample);

// The factors of matrices whose sums have `terms` products. They are whole numbers of up to
// `largest`, as large as keeps every sum below `most_sum`.
Values<float> matrix_factor(const Case& c, std::size_t terms, double most_sum, double largest,
                            int most_exponent);

// The error allowed, as a share of the sum of the products' magnitudes.
template <typename T>
inline constexpr double sum_tolerance = std::is_same_v<T, float> ? 0x1p-12 : 0x1p-40;

struct Sum {
  long double value = 0;
  double magnitude = 0;
  bool is_whole = true;

  void add(double a, double b, std::size_t times = 1) {
    value += static_cast<long double>(a) * b * times;
    magnitude += std::abs(a * b) * static_cast<double>(times);
    is_whole = is_whole && a == std::rint(a) && b == std::rint(b);
  }

  // Whole numbers must give the exact sum, for as long as T can hold it.
  template <typename T>
  bool is_exact() const {
    return is_whole && magnitude <= std::ldexp(1, std::numeric_limits<T>::digits);
  }

  template <typename T>
  Expected expected(double tolerance = sum_tolerance<T>) const {
    return {static_cast<double>(value), is_exact<T>() ? 0 : tolerance * magnitude};
  }
};

// Says how an exact sum is wrong, if it is off by a factor, or has a run of terms missing or twice.
// The terms must be large or prime, so that a match is no chance. `noun` is what an index counts.
template <typename T>
std::optional<Finding> explain_sum(double actual, std::span<const T> a, std::span<const T> b,
                                   const std::string& noun);

// Fails unless the one element of `result` is the dot product. Returns that element.
template <typename T>
T expect_dot_product(Case& c, const Output<T>& result, const Input<T>& a, const Input<T>& b);

}  // namespace grading
