// Two formulas for a variance. They are equal on paper, but not in floats.
#include <cmath>
#include <cstdio>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/warp.hpp"

using namespace workbook;

constexpr int n = 256;

// Each thread has one value, which is 1 above or below `centre`. So the
// variance is exactly 1.
__global__ void find_variances(float centre, float2* variances) {
  const float x = centre + (threadIdx.x % 2 == 0 ? 1 : -1);
  const float mean = block_sum(x) / n;
  const float from_squares = block_sum(x * x) / n - mean * mean;
  const float from_deviations = block_sum((x - mean) * (x - mean)) / n;
  if (threadIdx.x == 0) *variances = {from_squares, from_deviations};
}

int main() try {
  const DeviceBuffer<float2> variances(1);
  float2 found{};
  std::puts("  mean  from squares  from deviations");
  for (const float centre : {1.0f, 100.0f, 10'000.0f, 30'001.0f}) {
    find_variances<<<1, n>>>(centre, variances.data());
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(
        cudaMemcpy(&found, variances.data(), sizeof found, cudaMemcpyDefault));
    std::printf("%6g  %12g  %15g\n", centre, found.x, found.y);
    if (found.y != 1) return 1;
  }
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
