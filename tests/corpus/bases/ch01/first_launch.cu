#include "chapters/ch01/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

namespace workbook {
namespace {

__global__ void add(int a, int b, int* sum) { *sum = a + b; }

}  // namespace

int first_launch(int a, int b) {
  // The buffer frees itself, even if one of the checks below throws.
  const DeviceBuffer<int> device_sum(1);

  add<<<1, 1>>>(a, b, device_sum.data());
  CUDA_CHECK(cudaGetLastError());

  // This copy waits for the kernel, so no other synchronisation is needed.
  int sum = 0;
  CUDA_CHECK(
      cudaMemcpy(&sum, device_sum.data(), sizeof sum, cudaMemcpyDeviceToHost));
  return sum;
}

}  // namespace workbook
