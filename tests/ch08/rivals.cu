#include "common/cuda/grid.hpp"
#include "tests/ch08/rivals.hpp"
#include "tests/ch08/xorshift.hpp"

namespace ch08 {
namespace {

__global__ void scramble_each(std::uint32_t* values, std::size_t n, int rounds) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) values[i] = scrambled(values[i], rounds);
}

}  // namespace

void scramble_on_device(std::uint32_t* values, std::size_t n, int rounds, cudaStream_t stream) {
  scramble_each<<<workbook::ceil_div(n, 256), 256, 0, stream>>>(values, n, rounds);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace ch08
