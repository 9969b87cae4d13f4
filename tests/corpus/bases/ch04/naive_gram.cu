#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int side = 16;

__global__ void entries(const float* x, float* gram, std::size_t cases,
                        unsigned variables) {
  const std::size_t row = blockIdx.y * side + threadIdx.y;
  const std::size_t column = blockIdx.x * side + threadIdx.x;
  // The grid is rounded up in both directions.
  if (row >= variables || column >= variables) return;

  float sum = 0;
  for (std::size_t c = 0; c < cases; ++c) {
    sum += x[row * cases + c] * x[column * cases + c];
  }
  gram[row * variables + column] = sum;
}

}  // namespace

void naive_gram(const float* x, float* gram, std::size_t cases, int variables,
                cudaStream_t stream) {
  const unsigned blocks = ceil_div(variables, side);
  entries<<<dim3(blocks, blocks), dim3(side, side), 0, stream>>>(x, gram, cases,
                                                                 variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
