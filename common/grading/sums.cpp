#include "common/grading/sums.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "common/grading/backend.hpp"
#include "common/grading/compare.hpp"
#include "common/grading/options.hpp"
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

// 1 and -1. On a GPU, which runs any size whole, enough of them are 0 to keep each sum exact.
template <typename T>
std::vector<T> signs(Random& random, std::size_t count, std::size_t terms) {
  const std::size_t spacing = backend::is_simulator ? 1 : terms / (1 << 23) + 1;
  std::vector<T> period(count);
  for (std::size_t i = 0; i < count; i += spacing) period[i] = random.below(2) == 0 ? 1 : -1;
  return period;
}

// Odd and in the upper half of the range, so both its first bit and its last matter.
std::uint64_t odd_number(std::uint64_t bits, std::uint64_t limit) {
  return limit <= 2 ? 1 : (limit - 1 - bits % (limit / 2)) | 1;
}

// No product is zero until n leaves no choice.
template <typename T>
std::vector<T> exact_factors(Random& random, std::size_t n, bool is_second) {
  constexpr std::uint64_t capacity = std::uint64_t{1} << std::numeric_limits<T>::digits;
  const std::uint64_t largest_product = capacity / std::max<std::size_t>(n, 1);
  const std::size_t spacing = std::bit_ceil((n + capacity - 1) / capacity);
  std::vector<T> factors(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::uint64_t bits = random.next();
    const std::uint64_t small = largest_product >= 3 && i % 3 == 2 ? 3 : 1;
    const bool is_large = ((bits & 4) != 0) == is_second;
    const std::uint64_t size = is_large           ? odd_number(bits >> 3, largest_product / small)
                               : i % spacing == 0 ? small
                                                  : 0;
    factors[i] = static_cast<T>(size) * ((bits & (is_second ? 1 : 2)) != 0 ? 1 : -1);
  }
  return factors;
}

}  // namespace

template <typename T>
Values<T> dot_factor(std::size_t n, bool is_second, bool is_sample) {
  const auto make = [=](Random&, std::size_t count) {
    Random shared(options().seed + n, "dot product");
    return is_sample ? signs<T>(shared, count, n) : exact_factors<T>(shared, count, is_second);
  };
  return {make, std::is_same_v<T, float> ? 36 : 400};
}

Values<float> matrix_factor(const Case& c, std::size_t terms, double most_sum, double largest,
                            int most_exponent) {
  const auto make = [=, is_sample = c.is_sample()](Random& random, std::size_t count) {
    if (is_sample) return signs<float>(random, count, terms);
    const double room = most_sum / static_cast<double>(std::max<std::size_t>(terms, 1));
    const auto limit = static_cast<std::uint64_t>(std::min(std::sqrt(room), largest));
    std::vector<float> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t bits = random.next();
      if (room < 1 && i % std::bit_ceil(static_cast<std::size_t>(std::ceil(2 / room))) != 0)
        continue;
      values[i] =
          static_cast<float>(odd_number(bits >> 1, limit)) * ((bits & 1) != 0 ? 1.0F : -1.0F);
    }
    return values;
  };
  return {make, most_exponent};
}

template <typename T>
std::optional<Finding> explain_sum(double actual, std::span<const T> a, std::span<const T> b,
                                   const std::string& noun) {
  const std::size_t n = a.size();
  if (n > 5000) return std::nullopt;
  std::vector<double> before{0};
  for (std::size_t i = 0; i < n; ++i) before.push_back(before.back() + double{a[i]} * b[i]);
  if (const std::string factor = common_factor({actual}, {before[n]}); !factor.empty())
    return Finding{actual == 2 * before[n] ? topic::counted_twice : topic::wrong_sum, factor};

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
    return Finding{topic::part_counted, fmt::format("That is missing {}", spelt(*run))};
  if (const auto run = worth(actual - before[n]); run != runs.end())
    return Finding{topic::counted_twice, fmt::format("That has {} twice", spelt(*run))};
  return std::nullopt;
}

template <typename T>
T expect_dot_product(Case& c, const Output<T>& result, const Input<T>& a, const Input<T>& b) {
  Sum sum;
  std::size_t i = 0;
  a.visit(0, a.size, [&](T value, std::size_t times) { sum.add(value, b[i++], times); });
  const auto [expected, tolerance] = sum.expected<T>();
  const T actual = c.download(result)[0];
  if (within(actual, expected, tolerance)) return actual;

  if (is_garbage(actual))
    fail({topic::nothing_written,
          fmt::format("*{} still holds garbage; it should be {}", result.name, expected)});
  Finding finding{topic::wrong_sum,
                  fmt::format("*{} is {}, but should be {}", result.name, actual, expected)};
  if (std::isnan(actual)) fail(finding.with(topic::garbage_in_sum, ""));
  if (tolerance > 0) finding.text += ", to within " + sys::figure(tolerance);
  if (c.is_sample())
    fail(finding.with(sum.magnitude < static_cast<double>(a.size) ? "Every product is 1 or 0"
                                                                  : "Every product is 1"));
  const bool tells = tolerance == 0 && is_telling(c.shape().pattern);
  if (const auto cause =
          tells ? explain_sum<T>(actual, a.period, b.period, "element") : std::nullopt) {
    finding = finding.with(cause->topic, cause->text);
  } else if (tells &&
             within(actual, expected, sum.magnitude / static_cast<double>(a.size + 1) / 64)) {
    finding.topic = topic::precision;  // far less than any term, so no term is lost or repeated
  }
  constexpr std::size_t most_shown = 7;
  if (a.size == 0 || a.size > most_shown) fail(finding);
  fail(finding.with(fmt::format("Here {} is [{}], and {} is [{}]", a.name,
                                fmt::join(a.period, ", "), b.name, fmt::join(b.period, ", "))));
}

#define INSTANTIATE(T)                                                                        \
  template Values<T> dot_factor(std::size_t, bool, bool);                                     \
  template std::optional<Finding> explain_sum(double, std::span<const T>, std::span<const T>, \
                                              const std::string&);                            \
  template T expect_dot_product(Case&, const Output<T>&, const Input<T>&, const Input<T>&);
INSTANTIATE(float)
INSTANTIATE(double)
#undef INSTANTIATE

}  // namespace grading
