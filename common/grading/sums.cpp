#include "common/grading/sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/compare.hpp"
#include "common/support/figures.hpp"

namespace grading {
namespace {

using Run = std::pair<std::size_t, std::size_t>;  // the first term, and the one after the last

// The runs that a mistake tends to keep, lose or repeat: a start, an end, one of a few, a block's.
std::vector<Run> likely_runs(std::size_t n) {
  std::vector<Run> runs;
  for (std::size_t end = 1; end < n; ++end) runs.emplace_back(0, end);
  for (std::size_t i = 1; n <= 8 && i < n; ++i) runs.emplace_back(i, i + 1);
  for (std::size_t block = 32; block < n; block *= 2) {
    for (std::size_t first = block; first < n; first += block)
      runs.emplace_back(first, std::min(first + block, n));
  }
  for (std::size_t first = 1; first < n; ++first) runs.emplace_back(first, n);
  return runs;
}

bool is_one_block(Run run, std::size_t n) {
  const auto [first, end] = run;
  return first >= 32 && first % 32 == 0 && (end < n || end - first <= first);
}

}  // namespace

template <typename T>
Factors<T> exact_factors(Random& random, std::size_t n) {
  constexpr std::uint64_t capacity = std::uint64_t{1} << std::numeric_limits<T>::digits;
  const std::uint64_t largest_product =
      std::max<std::uint64_t>(capacity / std::max<std::size_t>(n, 1), 1);
  const std::size_t spacing = (n + capacity - 1) / capacity;  // between products that are not zero
  Factors<T> factors{std::vector<T>(n), std::vector<T>(n)};
  for (std::size_t i = 0; i < n; ++i) {
    const std::uint64_t bits = random.next();
    const std::uint64_t small = largest_product >= 3 && i % 3 == 2 ? 3 : 1;
    // Odd and in the upper half of the range: both its first bit and its last matter.
    const std::uint64_t limit = largest_product / small;
    const std::uint64_t large =
        (limit - 1 - (bits >> 3) % (limit / 2 + 1) * (limit > 2 ? 1 : 0)) | 1;
    factors.a[i] = static_cast<T>(large) * ((bits & 1) != 0 ? 1 : -1);
    factors.b[i] = static_cast<T>(i % spacing == 0 ? small : 0) * ((bits & 2) != 0 ? 1 : -1);
    if ((bits & 4) != 0) std::swap(factors.a[i], factors.b[i]);
  }
  return factors;
}

template <typename T>
Factors<T> rounded_factors(Random& random, std::size_t n) {
  Factors<T> factors{std::vector<T>(n), std::vector<T>(n)};
  for (std::size_t i = 0; i < n; ++i) {
    const double a = random.signed_unit();
    const double noise = random.signed_unit();
    factors.a[i] = static_cast<T>(a);
    factors.b[i] = static_cast<T>(a + noise / 2);
  }
  return factors;
}

template <typename T>
Factors<T> cancelling_factors(Random& random, std::size_t n) {
  Factors<T> factors = rounded_factors<T>(random, n);
  for (T& a : factors.a) a = std::ldexp(a, static_cast<int>(random.below(40)) - 20);
  // Each product of the first half comes again with the other sign, at a distance that varies.
  std::vector<std::size_t> partners(n / 2);
  for (std::size_t i = 0; i < n / 2; ++i) {
    partners[i] = n / 2 + i;
    std::swap(partners[i], partners[random.below(i + 1)]);
  }
  for (std::size_t i = 0; i < n / 2; ++i) {
    factors.a[partners[i]] = -factors.a[i];
    factors.b[partners[i]] = factors.b[i];
  }
  if (n % 2 == 1) factors.a.back() = 0;
  return factors;
}

template <typename T>
std::vector<T> signs_for_sample(Random& random, std::size_t terms) {
  const std::size_t spacing = backend::is_simulator ? 1 : terms / (1 << 23) + 1;
  std::vector<T> period(1021);
  for (std::size_t i = 0; i < period.size(); i += spacing)
    period[i] = random.below(2) == 0 ? 1 : -1;
  return period;
}

template <typename T>
Sum sum_of_products(std::span<const T> a, std::span<const T> b) {
  using Wider = std::conditional_t<std::is_same_v<T, float>, double, long double>;
  Wider value = 0;
  Wider magnitude = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Wider product = Wider{a[i]} * b[i];
    value += product;
    magnitude += std::abs(product);
  }
  return {static_cast<double>(value), static_cast<double>(magnitude)};
}

template <typename T>
std::optional<Finding> explain_sum(double actual, std::span<const T> a, std::span<const T> b,
                                   const std::string& noun) {
  const std::size_t n = a.size();
  if (n > 5000) return std::nullopt;
  std::vector<double> before{0};
  for (std::size_t i = 0; i < n; ++i) before.push_back(before.back() + double{a[i]} * b[i]);
  if (const std::string factor = common_factor({actual}, {before[n]}); !factor.empty())
    return Finding{actual == 2 * before[n] ? topic::counted_twice : topic::wrong_sum,
                   factor.substr(2)};

  const auto spelt = [&](Run run) {
    return run.second - run.first == 1
               ? fmt::format("the product for {} {}", noun, run.first)
               : fmt::format("the sum over {}s {} to {}", noun, run.first, run.second - 1);
  };
  const std::vector<Run> runs = likely_runs(n);
  const auto worth = [&](double value) {
    return std::ranges::find(runs, value,
                             [&](Run run) { return before[run.second] - before[run.first]; });
  };
  if (const auto run = worth(actual); run != runs.end()) {
    return Finding{is_one_block(*run, n) ? topic::one_block_counted : topic::part_counted,
                   fmt::format("That is {} alone", spelt(*run))};
  }
  if (const auto run = worth(before[n] - actual); run != runs.end())
    return Finding{topic::part_counted, fmt::format("That lacks {}", spelt(*run))};
  if (const auto run = worth(actual - before[n]); run != runs.end())
    return Finding{topic::counted_twice, fmt::format("That has {} twice", spelt(*run))};
  return std::nullopt;
}

template <typename T>
std::optional<Finding> compare_sum(const std::string& name, T actual, std::span<const T> a,
                                   std::span<const T> b, double tolerance) {
  const auto [expected, magnitude] = sum_of_products(a, b);
  if (within(actual, expected, tolerance * magnitude)) return std::nullopt;
  if (is_garbage(actual)) {
    return Finding{topic::nothing_written,
                   fmt::format("{} still holds garbage; it should be {}", name, expected)};
  }
  const std::string text = fmt::format("{} is {}, but should be {}", name, actual, expected);
  if (std::isnan(actual)) return Finding{topic::garbage_in_sum, text};
  if (tolerance > 0) {
    return Finding{topic::wrong_sum,
                   fmt::format("{}, to within {}", text, sys::figure(tolerance * magnitude))};
  }
  if (const auto cause = explain_sum<T>(actual, a, b, "element"))
    return Finding{cause->topic, text + ".\n" + cause->text};
  // An error this much smaller than any term is not a term lost or counted twice.
  const bool rounded = within(actual, expected, magnitude / static_cast<double>(a.size() + 1) / 64);
  return Finding{rounded ? topic::precision : topic::wrong_sum, text};
}

#define INSTANTIATE(T)                                                                        \
  template Factors<T> exact_factors(Random&, std::size_t);                                    \
  template Factors<T> rounded_factors(Random&, std::size_t);                                  \
  template Factors<T> cancelling_factors(Random&, std::size_t);                               \
  template std::optional<Finding> explain_sum(double, std::span<const T>, std::span<const T>, \
                                              const std::string&);                            \
  template std::vector<T> signs_for_sample(Random&, std::size_t);                             \
  template Sum sum_of_products(std::span<const T>, std::span<const T>);                       \
  template std::optional<Finding> compare_sum(const std::string&, T, std::span<const T>,      \
                                              std::span<const T>, double);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace grading
