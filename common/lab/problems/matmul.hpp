// C = A × Bᵀ on random halves.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/lab/lab.hpp"
#include "common/lab/measure/halves.hpp"

namespace lab {

using Matmul = void (*)(const __half*, const __half*, __half*, int, int, int, cudaStream_t);

struct Factors {
  Factors(std::size_t rows, std::size_t columns, std::size_t terms)
      : m(rows), n(columns), k(terms) {}

  Task task(Matmul matmul) const {
    return {[=, this] {
              matmul(a.data(), b.data(), c.data(), static_cast<int>(m), static_cast<int>(n),
                     static_cast<int>(k), stream());
            },
            [this] { poison(c.data(), c.size()); },
            [this] {
              for (std::size_t i = 0; i <= 8; ++i) {
                for (std::size_t j = 0; j <= 8; ++j) verify_entry((m - 1) * i / 8, (n - 1) * j / 8);
              }
            }};
  }

  void verify_entry(std::size_t row, std::size_t column) const {
    const std::vector<float> x = as_floats(a.data() + row * k, k);
    const std::vector<float> y = as_floats(b.data() + column * k, k);
    double sum = 0;
    for (std::size_t t = 0; t < k; ++t) sum += x[t] * y[t];
    const float found = as_floats(c.data() + row * n + column, 1)[0];
    expect(std::abs(found - sum) <= 0.01 * (1 + std::abs(sum)), "the product");
  }

  std::size_t m, n, k;
  DeviceBuffer<__half> a = random_halves(m * k, 1);
  DeviceBuffer<__half> b = random_halves(n * k, 1);
  DeviceBuffer<__half> c{m * n};
};

inline Comparison matmul_beside_cublas(Matmul ours, Matmul cublas, std::size_t m, std::size_t n,
                                       std::size_t k) {
  const auto largest = [&] { return std::max({m * k, n * k, m * n}); };
  const std::size_t room = fitting(largest(), 3 * sizeof(__half));
  while (largest() > room) {
    for (std::size_t* side : {&m, &n, &k}) *side = *side / 16 * 8;  // still a multiple of 8
  }
  const Factors factors(m, n, k);
  // The limit for FLOPs is that of the ordinary cores, so it is left out.
  const Needs needs{
      .bytes = static_cast<double>(factors.a.bytes() + factors.b.bytes() + factors.c.bytes())};
  return compare_graphs(count(m) + " × " + count(n) + " × " + count(k), factors.task(ours),
                        "cublasGemmEx", factors.task(cublas), needs);
}

}  // namespace lab
