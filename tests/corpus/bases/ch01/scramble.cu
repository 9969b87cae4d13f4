#include "chapters/ch01/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;

__global__ void xorshift(std::uint32_t* values, std::size_t n, int rounds) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;  // the last block may have threads to spare
  std::uint32_t x = values[i];
  for (int round = 0; round < rounds; ++round) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  values[i] = x;
}

}  // namespace

void scramble(std::uint32_t* host_values, std::size_t n, int rounds) {
  if (n == 0) return;  // a launch needs at least one block
  const DeviceBuffer<std::uint32_t> values(n);

  // The copies cost far more than a round, so all the rounds share one pair.
  CUDA_CHECK(cudaMemcpy(values.data(), host_values, values.bytes(),
                        cudaMemcpyHostToDevice));
  xorshift<<<ceil_div(n, block_size), block_size>>>(values.data(), n, rounds);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(host_values, values.data(), values.bytes(),
                        cudaMemcpyDeviceToHost));
}

}  // namespace workbook
