// A random matrix on the device, and the ways to fill another from it.
#pragma once

#include <algorithm>
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/lab/lab.hpp"

namespace ch08 {

using Softmax = void (*)(const float*, float*, int, int, cudaStream_t);

struct Matrix {
  static constexpr std::size_t bytes_each = 2 * sizeof(float);

  explicit Matrix(std::size_t size) : in(size), out(size) {
    lab::fill_random(in.data(), size, -5, 5);
  }

  // On as many whole rows of that length as there is room for.
  lab::Task softmax_task(Softmax softmax, std::size_t columns) const {
    const std::size_t rows = in.size() / columns;
    return {[=, this] {
              softmax(in.data(), out.data(), static_cast<int>(rows),
                      static_cast<int>(columns), lab::stream());
            },
            [this] { lab::poison(out.data(), out.size()); },
            [=, this] {
              for (std::size_t k = 0; k <= 8; ++k)
                verify_row((rows - 1) * k / 8, columns);
            }};
  }

  lab::Task copy_task(const lab::Action& copy) const {
    return {
        copy, [this] { lab::poison(out.data(), out.size()); },
        [this] {
          const std::size_t count = std::min<std::size_t>(in.size(), 8192);
          for (const std::size_t start : {std::size_t{0}, in.size() - count}) {
            lab::expect(lab::to_host(in.data() + start, count) ==
                            lab::to_host(out.data() + start, count),
                        "the copy differs from the original");
          }
        }};
  }

  void verify_row(std::size_t row, std::size_t columns) const {
    const auto values = lab::to_host(in.data() + row * columns, columns);
    const auto results = lab::to_host(out.data() + row * columns, columns);
    double sum = 0;
    for (const double value : values) sum += std::exp(value);
    const auto is_right = [&](double value, double result) {
      return std::abs(result * sum / std::exp(value) - 1) <= 0x1p-9;
    };
    lab::expect(std::ranges::equal(values, results, is_right),
                "a row of " + lab::count(columns) + " columns is off");
  }

  lab::DeviceBuffer<float> in, out;
};

// Of a task that reads and writes `n` floats.
inline double gigabytes_a_second(std::size_t n, const lab::Timing& timing) {
  return 1e-9 * static_cast<double>(n * Matrix::bytes_each) / timing.median;
}

}  // namespace ch08
