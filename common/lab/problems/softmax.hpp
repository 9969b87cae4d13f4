// A random matrix on the device, and the ways to fill another from it.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/lab/lab.hpp"
#include "common/lab/measure/pytorch.hpp"

namespace lab {

using Softmax = void (*)(const float*, float*, int, int, cudaStream_t);

struct Matrix {
  static constexpr std::size_t bytes_each = 2 * sizeof(float);

  explicit Matrix(std::size_t size) : in(size), out(size) { fill_random(in.data(), size, -5, 5); }

  // On as many whole rows of that length as there is room for.
  Task softmax_task(Softmax softmax, std::size_t columns) const {
    const std::size_t rows = in.size() / columns;
    return {[=, this] {
              softmax(in.data(), out.data(), static_cast<int>(rows), static_cast<int>(columns),
                      stream());
            },
            [this] { poison(out.data(), out.size()); },
            [=, this] {
              for (std::size_t k = 0; k <= 8; ++k) verify_row((rows - 1) * k / 8, columns);
            }};
  }

  Task copy_task(const Action& copy) const {
    return {copy, [this] { poison(out.data(), out.size()); },
            [this] {
              const std::size_t count = std::min<std::size_t>(in.size(), 8192);
              for (const std::size_t start : {std::size_t{0}, in.size() - count}) {
                expect(to_host(in.data() + start, count) == to_host(out.data() + start, count),
                       "the copy differs from the original");
              }
            }};
  }

  void verify_row(std::size_t row, std::size_t columns) const {
    const auto values = to_host(in.data() + row * columns, columns);
    const auto results = to_host(out.data() + row * columns, columns);
    double sum = 0;
    for (const double value : values) sum += std::exp(value);
    const auto is_right = [&](double value, double result) {
      return std::abs(result * sum / std::exp(value) - 1) <= 0x1p-9;
    };
    expect(std::ranges::equal(values, results, is_right),
           "a row of " + count(columns) + " columns is off");
  }

  DeviceBuffer<float> in, out;
};

// Of a task that reads and writes `n` floats.
inline double gigabytes_a_second(std::size_t n, const Timing& timing) {
  return 1e-9 * static_cast<double>(n * Matrix::bytes_each) / timing.median;
}

// Rows of `columns`, which is one of the bench's `lengths`.
inline Comparison softmax_beside_pytorch(Softmax softmax, const Sizes& lengths,
                                         std::size_t columns) {
  const std::size_t n = fitting(1 << 28, Matrix::bytes_each);
  if (n < columns) throw Skipped("one row is larger than --max-size");
  Pytorch peer{"torch.softmax", "softmax"};
  for (const std::size_t length : lengths) {
    if (length <= n) peer.cases.push_back({n / length, length});
  }
  const std::size_t rows = n / columns;
  const Matrix matrix(n);
  return peer.compare(count(rows) + " rows of " + count(columns),
                      matrix.softmax_task(softmax, columns), {rows, columns},
                      {.bytes = static_cast<double>(rows * columns * Matrix::bytes_each)});
}

}  // namespace lab
