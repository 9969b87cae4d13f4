// Makes a row of Pascal's triangle, a step at a time, in two arrays that take
// turns.
#include <cstdio>
#include <utility>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

__global__ void next_row(const unsigned* from, unsigned* to, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // Element 0 never changes, but `to` does not hold it until it is written.
  to[i] = i == 0 ? from[0] : from[i - 1] + from[i];
}

// Returns whichever of the two arrays holds the last row.
unsigned* advance(unsigned* from, unsigned* to, int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    next_row<<<ceil_div(n, 256), 256>>>(from, to, n);
    CUDA_CHECK(cudaGetLastError());
    std::swap(from, to);  // the pointers, not the elements
  }
  return from;
}

int main() try {
  constexpr int steps = 25;
  constexpr int n = steps + 1;
  unsigned row[n] = {1};

  const DeviceBuffer<unsigned> first(n);
  const DeviceBuffer<unsigned> second(n);
  CUDA_CHECK(cudaMemcpy(first.data(), row, sizeof row, cudaMemcpyDefault));
  const unsigned* last = advance(first.data(), second.data(), n, steps);
  CUDA_CHECK(cudaMemcpy(row, last, sizeof row, cudaMemcpyDefault));

  unsigned sum = 0;
  for (const unsigned value : row) sum += value;
  std::printf("Row %d adds up to %u\n", steps, sum);
  return sum == 1u << steps ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
