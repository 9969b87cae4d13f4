// What the tests of this chapter share.
#pragma once

#include "chapters/ch03/contract.hpp"
#include "common/grading/grading.hpp"
#include "common/grading/sums.hpp"
#include "tests/ch03/rivals.hpp"
#include "tests/ch03/topics.hpp"

namespace ch03 {

inline constexpr std::size_t timed_size = 1 << 26;
// Enough products of 1 to stall a sum that is kept in one float.
inline constexpr std::size_t stalling_size = 17 << 20;

template <typename T>
void dot_on_cpu(const T* a, const T* b, std::size_t n) {
  T sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
  for (std::size_t i = 0; i < n; ++i) sum += a[i] * b[i];
  grading::keep(&sum);
}

// `dot` takes a, b, result, n, scratch and a stream. It must reach `library_share` of cuBLAS's
// speed. Returns its result, unless the call was cut short.
template <typename T>
std::optional<T> check_dot(grading::Case& c, const auto& dot, double library_share = 0) {
  const std::size_t n = c["n"];
  const auto a = c.input<T>("a", n, grading::dot_factor<T>(n, false, c.is_sample()));
  const auto b = c.input<T>("b", n, grading::dot_factor<T>(n, true, c.is_sample()));
  const auto result = c.output<T>("result", 1);
  void* scratch = c.scratch(workbook::scratch_bytes);
  c.race("one CPU core", [=] { dot_on_cpu(a.period.data(), b.period.data(), n); });
  if (library_share > 0)
    c.race("cuBLAS", [=, &c] { library_dot(a, b, result, n, c.trial().stream()); }, library_share);
  c.call(
      [&](cudaStream_t stream) { dot(a.pointer, b.pointer, result.pointer, n, scratch, stream); });
  c.expect_read(a);
  c.expect_read(b);
  return c.is_whole() ? std::optional(expect_dot_product(c, result, a, b)) : std::nullopt;
}

}  // namespace ch03
