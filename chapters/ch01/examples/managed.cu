// Squares eight numbers in managed memory, which needs no copy calls.
#include <cstdio>

#include "common/cuda/check.hpp"

using namespace workbook;

__global__ void square(int* values) {
  const unsigned i = threadIdx.x;
  values[i] = values[i] * values[i];
}

int main() try {
  int* numbers = nullptr;
  CUDA_CHECK(cudaMallocManaged(&numbers, 8 * sizeof(int)));
  for (int i = 0; i < 8; ++i) numbers[i] = i + 1;

  square<<<1, 8>>>(numbers);
  CUDA_CHECK(cudaGetLastError());

  // No copy waits for the kernel now, so the host must.
  CUDA_CHECK(cudaDeviceSynchronize());
  const int last = numbers[7];
  CUDA_CHECK(cudaFree(numbers));

  std::printf("8 squared is %d\n", last);
  return last == 64 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
