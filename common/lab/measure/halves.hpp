// For experiments on arrays of halves. They are checked on the host, a row at a time.
#pragma once

#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>

#include "common/lab/measure/arrays.hpp"

namespace lab {

// Uniform between `-spread` and `spread`.
inline DeviceBuffer<__half> random_halves(std::size_t n, double spread) {
  DeviceBuffer<__half> halves(n);
  fill_random(halves.data(), n, -spread, spread);
  return halves;
}

inline std::vector<float> as_floats(const __half* halves, std::size_t n) {
  const std::vector<__half> host = to_host(halves, n);
  return {host.begin(), host.end()};
}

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

}  // namespace lab
