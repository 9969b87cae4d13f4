// For experiments on arrays of halves. They are checked on the host, a row at a time.
#pragma once

#include <cuda_fp16.h>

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

}  // namespace lab
