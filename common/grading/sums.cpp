#include "common/grading/sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/grading/compare.hpp"
#include "common/system/figures.hpp"

namespace grading {
namespace {

// Says which terms add up to exactly `actual`, if they are a run from the start, one of a few, or
// one block's. With few, large terms a match by chance is too unlikely to matter.
template <typename T>
std::optional<Finding> partial_sum(double actual, std::span<const T> a, std::span<const T> b) {
  const std::size_t n = a.size();
  if (n > 5000) return std::nullopt;
  std::vector<double> before{0};
  for (std::size_t i = 0; i < n; ++i) before.push_back(before.back() + double{a[i]} * b[i]);

  const auto run = [&](const char* topic, std::size_t first, std::size_t end) {
    return Finding{
        topic, end - first == 1
                   ? fmt::format("That is the product for element {} alone", first)
                   : fmt::format("That is the sum over elements {} to {} alone", first, end - 1)};
  };
  for (std::size_t end = 1; end < n; ++end) {
    if (before[end] == actual) return run("part-counted", 0, end);
  }
  for (std::size_t i = 1; n <= 8 && i < n; ++i) {
    if (before[i + 1] - before[i] == actual) return run("part-counted", i, i + 1);
  }
  for (std::size_t block = 32; block < n; block *= 2) {
    for (std::size_t first = block; first < n; first += block) {
      const std::size_t end = std::min(first + block, n);
      if (before[end] - before[first] == actual) return run("one-block-counted", first, end);
    }
  }
  return std::nullopt;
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
std::optional<Finding> compare_sum(const std::string& name, T actual, std::span<const T> a,
                                   std::span<const T> b, double tolerance) {
  const auto [expected, magnitude] = sum_of_products(a, b);
  if (within(actual, expected, tolerance * magnitude)) return std::nullopt;
  if (is_garbage(actual)) {
    return Finding{"nothing-written",
                   fmt::format("{} still holds garbage; it should be {}", name, expected)};
  }
  const std::string text = fmt::format("{} is {}, but should be {}", name, actual, expected);
  if (std::isnan(actual)) return Finding{"garbage-in-sum", text};
  if (tolerance > 0) {
    return Finding{"wrong-sum",
                   fmt::format("{}, to within {}", text, sys::figure(tolerance * magnitude))};
  }
  if (const auto partial = partial_sum(actual, a, b)) {
    return Finding{partial->topic, text + ".\n" + partial->text};
  }
  // An error this much smaller than any term is not a term lost or counted twice.
  const bool rounded = within(actual, expected, magnitude / static_cast<double>(a.size() + 1) / 64);
  return Finding{rounded ? "precision" : "wrong-sum", text};
}

#define INSTANTIATE(T)                                                                   \
  template Factors<T> exact_factors(Random&, std::size_t);                               \
  template Factors<T> rounded_factors(Random&, std::size_t);                             \
  template Factors<T> cancelling_factors(Random&, std::size_t);                          \
  template Sum sum_of_products(std::span<const T>, std::span<const T>);                  \
  template std::optional<Finding> compare_sum(const std::string&, T, std::span<const T>, \
                                              std::span<const T>, double);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace grading
