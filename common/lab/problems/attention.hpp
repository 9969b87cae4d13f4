// Attention on random halves.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/lab/lab.hpp"
#include "common/lab/measure/halves.hpp"
#include "common/lab/measure/pytorch.hpp"

namespace lab {

// Throws unless `out` is the attention of one query to `length` keys. The scores must be small.
inline void expect_attention(const __half* q, const __half* k, const __half* v, const __half* out,
                             std::size_t length, std::size_t width) {
  const std::vector<float> query = as_floats(q, width);
  const std::vector<float> keys = as_floats(k, length * width);
  const std::vector<float> values = as_floats(v, length * width);
  std::vector<double> sums(width);
  std::vector<double> magnitudes(width);
  double total = 0;
  for (std::size_t row = 0; row < keys.size(); row += width) {
    double score = 0;
    for (std::size_t c = 0; c < width; ++c) score += query[c] * keys[row + c];
    const double weight = std::exp(score / std::sqrt(width));
    total += weight;
    for (std::size_t c = 0; c < width; ++c) {
      sums[c] += weight * values[row + c];
      magnitudes[c] += weight * std::abs(values[row + c]);
    }
  }
  const std::vector<float> found = as_floats(out, width);
  for (std::size_t c = 0; c < width; ++c)
    expect(std::abs(found[c] * total - sums[c]) <= 0x1p-7 * magnitudes[c],
           "the attention's result");
}

using Attention = void (*)(const __half*, const __half*, const __half*, __half*, int, int, int,
                           bool, cudaStream_t);

// Queries, keys and values, which can be cut into heads of any length.
struct Sequences {
  static constexpr std::size_t bytes_each = 4 * sizeof(__half);

  Sequences(std::size_t row_count, std::size_t row_width) : rows(row_count), width(row_width) {}

  Task task(Attention attention, std::size_t length, bool causal) const {
    const std::size_t heads = rows / length;
    const auto run = [=, this] {
      attention(q.data(), k.data(), v.data(), out.data(), static_cast<int>(heads),
                static_cast<int>(length), static_cast<int>(width), causal, stream());
    };
    const auto verify = [=, this] {
      for (const std::size_t head : {std::size_t{0}, (heads - 1) * length * width}) {
        for (const std::size_t query : {std::size_t{0}, length / 2, length - 1}) {
          const std::size_t row = head + query * width;
          expect_attention(q.data() + row, k.data() + head, v.data() + head, out.data() + row,
                           causal ? query + 1 : length, width);
        }
      }
    };
    return {run, [this] { poison(out.data(), out.size()); }, verify};
  }

  std::size_t rows, width;
  DeviceBuffer<__half> q = random_halves(rows * width, 2);
  DeviceBuffer<__half> k = random_halves(rows * width, 2);
  DeviceBuffer<__half> v = random_halves(rows * width, 1);
  DeviceBuffer<__half> out{rows * width};
};

// 2^18 rows of 128, in heads whose `length` is 1,024, 4,096 or 16,384.
inline Comparison attention_beside(Pytorch peer, Attention attention, std::size_t length,
                                   bool causal) {
  constexpr std::size_t width = 128;
  const std::size_t rows = fitting(width << 18, Sequences::bytes_each) / width;
  const auto sizes_of = [=](std::size_t wanted, bool masked) {
    const std::size_t each = std::min(wanted, rows);
    return Sizes{rows / each, each, each, width, masked ? 1U : 0U};
  };
  for (const std::size_t each : {1024, 4096, 16'384}) {
    for (const bool masked : {false, true}) peer.cases.push_back(sizes_of(each, masked));
  }
  length = std::min(length, rows);
  const Sequences sequences(rows, width);
  const std::size_t heads = rows / length;
  const std::string work = count(heads) + " × " + count(length) + " × " + count(width);
  // The limit for FLOPs is that of the ordinary cores, so it is left out.
  return peer.compare(causal ? work + ", causal" : work, sequences.task(attention, length, causal),
                      sizes_of(length, causal),
                      {.bytes = static_cast<double>(rows * width * Sequences::bytes_each)});
}

}  // namespace lab
