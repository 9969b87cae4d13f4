// Finds the length of a vector whose squares are too large for a float, and
// reads each element once.
#include <cfloat>
#include <cmath>
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

// Stands for a sum of squares that equals sum * unit * unit.
struct Squares {
  float unit;
  float sum;
};

// Each side is converted to the larger unit, so no factor is above 1.
__device__ Squares merge(Squares a, Squares b) {
  const float unit = fmaxf(a.unit, b.unit);
  const float from_a = a.unit / unit;
  const float from_b = b.unit / unit;
  return {unit, a.sum * from_a * from_a + b.sum * from_b * from_b};
}

// For one warp.
__global__ void length(const float* values, int n, float* out) {
  // With a unit of 0, a merge with a zero or an idle lane would divide 0 by 0.
  Squares mine{FLT_MIN, 0};
  for (int i = threadIdx.x; i < n; i += 32) {
    mine = merge(mine, {fabsf(values[i]), 1});
  }
  for (int gap = 16; gap > 0; gap /= 2) {
    mine = merge(mine, {__shfl_xor_sync(0xffffffff, mine.unit, gap),
                        __shfl_xor_sync(0xffffffff, mine.sum, gap)});
  }
  if (threadIdx.x == 0) *out = mine.unit * sqrtf(mine.sum);
}

int main() try {
  constexpr int n = 40;
  float host[n] = {};
  host[1] = 3e30f;
  host[33] = -4e30f;
  host[20] = 12e30f;

  const DeviceBuffer<float> values(n);
  const DeviceBuffer<float> out(1);
  CUDA_CHECK(cudaMemcpy(values.data(), host, sizeof host, cudaMemcpyDefault));
  length<<<1, 32>>>(values.data(), n, out.data());
  CUDA_CHECK(cudaGetLastError());
  float answer = 0;
  CUDA_CHECK(cudaMemcpy(&answer, out.data(), out.bytes(), cudaMemcpyDefault));

  std::printf("the length is %g\n", answer);
  return std::abs(answer / 13e30f - 1) < 1e-5 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
