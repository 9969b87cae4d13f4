// Finds how often a number's commonest digit appears, twice: with the counts in
// local memory, and in registers. Compile with --resource-usage to see which.
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

__device__ int largest(const int (&counts)[10]) {
  int most = 0;
  for (const int count : counts) most = max(most, count);
  return most;
}

__global__ void by_index(unsigned number, int* out) {
  int counts[10] = {};
  for (; number > 0; number /= 10) ++counts[number % 10];
  *out = largest(counts);
}

__global__ void by_comparing(unsigned number, int* out) {
  int counts[10] = {};
  for (; number > 0; number /= 10) {
#pragma unroll
    for (unsigned d = 0; d < 10; ++d) counts[d] += d == number % 10;
  }
  *out = largest(counts);
}

int main() try {
  const DeviceBuffer<int> out(2);
  by_index<<<1, 1>>>(16'777'216, out.data());
  by_comparing<<<1, 1>>>(16'777'216, out.data() + 1);
  CUDA_CHECK(cudaGetLastError());

  int host[2];
  CUDA_CHECK(cudaMemcpy(host, out.data(), sizeof host, cudaMemcpyDeviceToHost));
  std::printf("%d times by index, and %d by comparing\n", host[0], host[1]);
  return host[0] == 3 && host[1] == 3 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
