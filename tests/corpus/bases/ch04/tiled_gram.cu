#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int tile = 32;

// Beyond the edges X counts as zeros, which add nothing to a sum.
__device__ float element(const float* x, std::size_t cases, unsigned variables,
                         std::size_t c, unsigned v) {
  return c < cases && v < variables ? x[v * cases + c] : 0;
}

__global__ void tiles(const float* x, float* gram, std::size_t cases,
                      unsigned variables) {
  // The whole block leaves together, so nobody is left waiting at a barrier.
  if (blockIdx.x > blockIdx.y) return;

  // Indexed [variable][case]. A warp reads down a column of `right`, and the
  // extra element in each row puts those 32 values in 32 different banks.
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile + 1];
  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const unsigned first_row = blockIdx.y * tile;
  const unsigned first_column = blockIdx.x * tile;

  float sum = 0;
  for (std::size_t start = 0; start < cases; start += tile) {
    // tx runs along the cases, which are neighbours in memory.
    left[ty][tx] = element(x, cases, variables, start + tx, first_row + ty);
    right[ty][tx] = element(x, cases, variables, start + tx, first_column + ty);
    // Each thread is about to read what others have loaded.
    __syncthreads();
    for (int c = 0; c < tile; ++c) sum += left[ty][c] * right[tx][c];
    // Nobody may load the next tiles while others still read these.
    __syncthreads();
  }

  const std::size_t row = first_row + ty;
  const std::size_t column = first_column + tx;
  if (row >= variables || column >= variables) return;
  gram[row * variables + column] = sum;
  // A tile on the diagonal is its own mirror image.
  if (blockIdx.x != blockIdx.y) gram[column * variables + row] = sum;
}

}  // namespace

void tiled_gram(const float* x, float* gram, std::size_t cases, int variables,
                cudaStream_t stream) {
  const unsigned blocks = ceil_div(variables, tile);
  tiles<<<dim3(blocks, blocks), dim3(tile, tile), 0, stream>>>(x, gram, cases,
                                                               variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
