// What the tests of this chapter share.
#pragma once

#include "common/grading/grading.hpp"
#include "tests/ch02/rivals.hpp"

namespace ch02 {

inline constexpr std::size_t timed_size = 1 << 25;

// `add` takes a, b, out, n and a stream. It must reach `library_share` of CUB's speed.
template <typename T>
void check_addition(grading::Case& c, const auto& add, double library_share = 0) {
  const std::size_t n = c["n"];
  const auto a = c.input<T>("a", n);
  const auto b = c.input<T>("b", n);
  const auto out = c.output<T>("out", n);
  c.race("one CPU core", [=, sums = std::vector<T>()]() mutable {
    sums.resize(n);
    std::ranges::transform(a.period, b.period, sums.begin(), std::plus());
  });
  if (library_share > 0)
    c.race(
        "NVIDIA's library", [=, &c] { library_add(a, b, out, n, c.trial().stream()); },
        library_share);
  c.call([&](cudaStream_t stream) { add(a.pointer, b.pointer, out.pointer, n, stream); });
  c.expect(
      out, [&](std::size_t i) { return a[i] + b[i]; },
      [&](const grading::Finding& plain, const auto& /*actual*/, std::size_t i) {
        if (plain.topic != topic::wrong_value) return plain;
        return plain.with(fmt::format("a[{0}] is {1}, and b[{0}] is {2}", i, a[i], b[i]));
      });
}

// Checks one call, in a test of your own. `launch` continues the description: " and block_size =
// 96".
template <typename T>
grading::Activity check_add(const auto& add, std::size_t n, const std::string& launch = "") {
  const auto words = [&](std::size_t size) { return fmt::format("n = {}{}", size, launch); };
  return grading::Problem{{{.name = "n", .words = words}},
                          [&](grading::Case& c) { check_addition<T>(c, add); }}
      .run({{n}});
}

}  // namespace ch02
