// Random inputs for each layer, and a check of its result.
#pragma once

#include <numeric>

#include "chapters/ch11/contract.hpp"
#include "common/lab/problems/attention.hpp"

namespace ch11 {

using lab::DeviceBuffer;

struct Rows {
  Rows(std::size_t row_count, std::size_t row_length)
      : rows(row_count), columns(row_length) {
    lab::fill_random(in.data(), in.size(), 2, 9);
    lab::fill_random(gain.data(), columns, -1, 1);
    lab::fill_random(bias.data(), columns, -1, 1);
  }

  lab::Task task() const {
    return {[this] {
              workbook::layer_norm(in.data(), gain.data(), bias.data(),
                                   out.data(), static_cast<int>(rows),
                                   static_cast<int>(columns), lab::stream());
            },
            [this] { lab::poison(out.data(), out.size()); },
            [this] {
              for (std::size_t i = 0; i <= 8; ++i) verify((rows - 1) * i / 8);
            }};
  }

  void verify(std::size_t row) const {
    const auto x = lab::to_host(in.data() + row * columns, columns);
    const auto y = lab::to_host(out.data() + row * columns, columns);
    const auto gains = lab::to_host(gain.data(), columns);
    const auto biases = lab::to_host(bias.data(), columns);
    const auto n = static_cast<double>(columns);
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / n;
    double variance = workbook::layer_norm_epsilon;
    for (const float value : x) variance += (value - mean) * (value - mean) / n;
    for (std::size_t c = 0; c < columns; ++c) {
      const double normalised = (x[c] - mean) / std::sqrt(variance);
      lab::expect(std::abs(normalised * gains[c] + biases[c] - y[c]) < 0.01,
                  "a normalised row");
    }
  }

  double bytes() const { return static_cast<double>(in.bytes() + out.bytes()); }

  std::size_t rows, columns;
  DeviceBuffer<float> in{rows * columns}, out{rows * columns};
  DeviceBuffer<float> gain{columns}, bias{columns};
};

struct PackedMatrix {
  PackedMatrix(std::size_t row_count, std::size_t row_length)
      : rows(row_count), columns(row_length) {}

  const std::uint32_t* weights() const {
    return reinterpret_cast<const std::uint32_t*>(bits.data());
  }

  lab::Task task() const {
    return {[this] {
              workbook::int4_matvec(weights(), scales.data(), x.data(),
                                    y.data(), static_cast<int>(rows),
                                    static_cast<int>(columns), lab::stream());
            },
            [this] { lab::poison(y.data(), rows); },
            [this] {
              for (std::size_t i = 0; i <= 8; ++i) verify((rows - 1) * i / 8);
            }};
  }

  void verify(std::size_t row) const {
    const auto words = lab::to_host(weights() + row * columns / 8, columns / 8);
    const auto scale = lab::as_floats(scales.data() + row * groups, groups);
    double error = lab::to_host(y.data() + row, 1)[0];
    for (std::size_t j = 0;
         const float value : lab::as_floats(x.data(), columns)) {
      const double nibble = words[j / 8] >> j % 8 * 4 & 15;
      error -= (nibble - 8) * scale[j++ / workbook::int4_group] * value;
    }
    lab::expect(std::abs(error) < 1, "an element of y");
  }

  double bytes() const {
    return static_cast<double>(bits.bytes() + scales.bytes());
  }

  std::size_t rows, columns;
  std::size_t groups = columns / workbook::int4_group;
  DeviceBuffer<__half> bits = lab::random_halves(rows * columns / 4, 100);
  DeviceBuffer<__half> scales = lab::random_halves(rows * groups, 1);
  DeviceBuffer<__half> x = lab::random_halves(columns, 1);
  DeviceBuffer<float> y{rows};
};

struct Cache {
  Cache(std::size_t head_count, std::size_t key_count, std::size_t key_width)
      : heads(head_count), length(key_count), width(key_width) {}

  lab::Task task() const {
    const auto run = [this] {
      workbook::decode_attention(
          q.data(), keys.data(), values.data(), out.data(),
          static_cast<int>(heads), static_cast<int>(length),
          static_cast<int>(length), static_cast<int>(width), scratch.data(),
          lab::stream());
    };
    const auto verify = [this] {
      for (const std::size_t at : {std::size_t{0}, (heads - 1) * width}) {
        lab::expect_attention(q.data() + at, keys.data() + at * length,
                              values.data() + at * length, out.data() + at,
                              length, width);
      }
    };
    return {run, [this] { lab::poison(out.data(), out.size()); }, verify};
  }

  double bytes() const {
    return static_cast<double>(keys.bytes() + values.bytes());
  }

  std::size_t heads, length, width;
  DeviceBuffer<__half> q = lab::random_halves(heads * width, 2);
  DeviceBuffer<__half> keys = lab::random_halves(q.size() * length, 2);
  DeviceBuffer<__half> values = lab::random_halves(q.size() * length, 1);
  DeviceBuffer<__half> out{q.size()};
  DeviceBuffer<std::byte> scratch{
      workbook::decode_scratch_bytes(static_cast<int>(heads))};
};

}  // namespace ch11
