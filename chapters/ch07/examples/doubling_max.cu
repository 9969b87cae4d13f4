// Finds the running maximum of one block's values, by doubling the gap.
#include <algorithm>
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

constexpr int n = 128;

__global__ void records(unsigned* values) {
  __shared__ unsigned slots[n];
  const unsigned t = threadIdx.x;
  slots[t] = values[t];
  for (unsigned gap = 1; gap < n; gap *= 2) {
    __syncthreads();  // the last round's writes are done
    const unsigned earlier = t >= gap ? slots[t - gap] : 0;
    __syncthreads();  // everyone has read before anyone writes
    slots[t] = max(slots[t], earlier);
  }
  values[t] = slots[t];
}

int main() try {
  unsigned host[n];
  for (int i = 0; i < n; ++i) host[i] = i * 37 % 101 + i;

  const DeviceBuffer<unsigned> values(n);
  CUDA_CHECK(
      cudaMemcpy(values.data(), host, sizeof host, cudaMemcpyHostToDevice));
  records<<<1, n>>>(values.data());
  CUDA_CHECK(cudaGetLastError());
  unsigned answer[n];
  CUDA_CHECK(
      cudaMemcpy(answer, values.data(), sizeof answer, cudaMemcpyDeviceToHost));

  unsigned record = 0;
  for (int i = 0; i < n; ++i) {
    record = std::max(record, host[i]);
    if (answer[i] != record) return 1;
  }
  std::printf("The record ends at %u\n", record);
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
