#include "common/grading/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "common/grading/halves.hpp"

namespace grading {

bool within(double actual, double expected, double tolerance) {
  return actual == expected || std::abs(actual - expected) <= tolerance;
}

std::string common_factor(const std::vector<double>& actual, const std::vector<double>& expected) {
  const double factor = actual[0] / expected[0];
  if (!std::isfinite(factor) || factor == 0 || within(factor, 1, 0.01)) return "";
  for (std::size_t i = 1; i < actual.size(); ++i) {
    if (!within(actual[i], factor * expected[i], 1e-6 * std::abs(actual[i]))) return "";
  }
  const bool is_larger = std::abs(factor) >= 1;
  const double ratio = is_larger ? factor : 1 / factor;
  const bool is_round =
      std::abs(ratio) <= 1 << 16 && within(ratio, std::round(ratio), 1e-7 * std::abs(ratio));
  if (actual.size() < 3 && (!is_round || std::abs(expected[0]) <= 1)) return "";
  return fmt::format("{} the right value {} {:.6g}",
                     actual.size() == 1 ? "That is" : "Each wrong one is",
                     is_larger ? "times" : "divided by", ratio);
}

template <typename T>
bool is_garbage(T value) {
  return std::ranges::all_of(std::as_bytes(std::span(&value, 1)),
                             [](std::byte byte) { return byte == std::byte{garbage_byte<T>}; });
}

template <typename T>
std::optional<Finding> compare(const std::string& name, const std::vector<T>& actual,
                               const std::vector<T>& expected, double tolerance,
                               std::size_t start) {
  const std::size_t n = expected.size();
  std::size_t first = n;
  std::size_t wrong = 0;
  std::size_t unwritten = 0;
  bool only_rounded = true;
  std::vector<double> wrong_values;
  std::vector<double> right_values;
  for (std::size_t i = 0; i < n; ++i) {
    const auto got = static_cast<double>(actual[i]);
    const auto wanted = static_cast<double>(expected[i]);
    if (within(got, wanted, tolerance)) continue;
    first = std::min(first, i);
    if (++wrong <= 1000) wrong_values.push_back(got), right_values.push_back(wanted);
    unwritten += is_garbage(actual[i]) ? 1 : 0;
    only_rounded = only_rounded && within(got, wanted, std::abs(wanted) * 0x1p-8);
  }
  if (wrong == 0) return std::nullopt;

  if (unwritten == start + n) {
    return Finding{topic::nothing_written, fmt::format("{} is never written", name)};
  }
  const std::string element = fmt::format("{}[{}]", name, start + first);
  if (unwritten == wrong && first + wrong == n) {
    return Finding{
        topic::tail_unwritten,
        wrong == 1 ? fmt::format("the last element, {}, is never written", element)
                   : fmt::format("{} to {}[{}] are never written", element, name, start + n - 1)};
  }
  const std::string others = wrong == 1 ? ""
                                        : fmt::format(" ({} of {}{} elements are wrong)", wrong,
                                                      start > 0 ? "the last " : "", n);
  if (is_garbage(actual[first])) {
    return Finding{topic::unwritten, fmt::format("{} is never written{}", element, others)};
  }
  return Finding{
      only_rounded && Real<T> ? topic::precision : topic::wrong_value,
      fmt::format("{} is {}, but should be {}{}", element, actual[first], expected[first], others)}
      .with(common_factor(wrong_values, right_values));
}

#define INSTANTIATE(T)                                                               \
  template bool is_garbage(T);                                                       \
  template std::optional<Finding> compare(const std::string&, const std::vector<T>&, \
                                          const std::vector<T>&, double, std::size_t);
INSTANTIATE(__half)
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(int)
INSTANTIATE(std::uint32_t)
INSTANTIATE(unsigned long long)
#undef INSTANTIATE

}  // namespace grading
