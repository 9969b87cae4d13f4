// Adds 1 to a total 3,000 times, in a half and in a float.
#include <cuda_fp16.h>

#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

__global__ void count_up(__half step, int steps, float* totals) {
  __half narrow = __float2half(0.0f);
  float wide = 0;
  for (int i = 0; i < steps; ++i) {
    narrow += step;
    wide += __half2float(step);
  }
  totals[0] = __half2float(narrow);
  totals[1] = wide;
}

int main() try {
  const DeviceBuffer<float> totals(2);
  count_up<<<1, 1>>>(__float2half(1.0f), 3000, totals.data());
  CUDA_CHECK(cudaGetLastError());

  float host[2];
  CUDA_CHECK(
      cudaMemcpy(host, totals.data(), sizeof host, cudaMemcpyDeviceToHost));
  std::printf("The half reaches %g, and the float %g\n", host[0], host[1]);
  return host[0] == 2048 && host[1] == 3000 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
