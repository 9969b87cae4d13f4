// CUB, as far as the labs use it, for the simulator. The host does the work.
#include <numeric>

#include "common/lab/measure/arrays.hpp"
#include "tests/ch07/rivals.hpp"

using lab::to_host;

void ch07::library_histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
                             cudaStream_t) {
  std::vector<std::uint32_t> counts(256);
  for (const std::uint8_t value : to_host(values, n)) ++counts[value];
  lab::copy(bins, counts.data(), counts.size());
}

void ch07::library_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n, cudaStream_t) {
  std::vector<std::uint32_t> sums = to_host(in, n);
  std::inclusive_scan(sums.begin(), sums.end(), sums.begin());
  lab::copy(out, sums.data(), n);
}

void ch07::library_compact(const float* in, float* out, std::uint32_t* count, std::size_t n,
                           float threshold, cudaStream_t) {
  std::vector<float> kept = to_host(in, n);
  std::erase_if(kept, [=](float value) { return value <= threshold; });
  const auto size = static_cast<std::uint32_t>(kept.size());
  lab::copy(out, kept.data(), size);
  lab::copy(count, &size, 1);
}
