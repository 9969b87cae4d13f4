// Where is the peak of a curve? A "soft" answer is the mean of the positions,
// each with a weight of exp(height). One warp finds it in a single pass, 32
// heights at a time, and never stores a weight.
#include <cmath>
#include <cstdio>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/warp.hpp"

using namespace workbook;

__global__ void find_peak(const float* heights, int n, float* peak) {
  float largest = -INFINITY;
  float total = 0;  // of the weights, which are exp(height - largest)
  float sum = 0;    // of the weighted positions
  for (int start = 0; start < n; start += warp_size) {
    const int position = start + threadIdx.x;
    const float height = position < n ? heights[position] : -INFINITY;

    const float grown = fmaxf(largest, warp_max(height));
    const float shrink = expf(largest - grown);
    const float weight = expf(height - grown);
    largest = grown;
    total = total * shrink + warp_sum(weight);
    sum = sum * shrink + warp_sum(weight * position);
  }
  if (threadIdx.x == 0) *peak = sum / total;
}

int main() try {
  // exp(500) does not fit in a float.
  constexpr int n = 100;
  constexpr float centre = 63.25f;
  float host[n];
  for (int i = 0; i < n; ++i) host[i] = 500 - (i - centre) * (i - centre) / 8;
  const DeviceBuffer<float> heights(n);
  const DeviceBuffer<float> peak(1);
  CUDA_CHECK(cudaMemcpy(heights.data(), host, sizeof host, cudaMemcpyDefault));
  find_peak<<<1, warp_size>>>(heights.data(), n, peak.data());
  CUDA_CHECK(cudaGetLastError());

  float found = 0;
  CUDA_CHECK(cudaMemcpy(&found, peak.data(), sizeof found, cudaMemcpyDefault));
  std::printf("the peak is at %.2f\n", found);
  return std::abs(found - centre) < 0.01f ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
