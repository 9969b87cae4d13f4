#include "chapters/ch02/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
  // The threads of all earlier blocks come before this block's.
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // The last block usually has more threads than there are elements left.
  if (i < n) {
    out[i] = a[i] + b[i];
  }
}

}  // namespace

void vector_add(const float* a, const float* b, float* out, std::size_t n,
                int block_size, cudaStream_t stream) {
  if (n == 0) return;  // a launch needs at least one block
  const std::size_t blocks = ceil_div(n, block_size);
  add<<<blocks, block_size, 0, stream>>>(a, b, out, n);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
