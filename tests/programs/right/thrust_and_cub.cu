#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

#include "expect.hpp"

int main() try {
  constexpr int n = 50'000;  // many tiles, so that blocks look back at each other
  std::vector<unsigned> values(n);
  for (int i = 0; i < n; ++i) values[i] = i * 2654435761U >> 12;
  thrust::device_vector<unsigned> keys(values.begin(), values.end());
  thrust::sort(keys.begin(), keys.end());

  auto* sums = managed<unsigned>(n);
  std::size_t bytes = 0;
  SUCCEEDS(cub::DeviceScan::InclusiveSum(nullptr, bytes, keys.data().get(), sums, n));
  void* scratch = nullptr;
  SUCCEEDS(cudaMalloc(&scratch, bytes));
  SUCCEEDS(cub::DeviceScan::InclusiveSum(scratch, bytes, keys.data().get(), sums, n));
  finish();

  std::ranges::sort(values);
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT(std::equal(values.begin(), values.end(), sums));
} catch (const std::exception& error) {
  std::puts(error.what());
  return 3;
}
