// tiled_gram with two more ideas. Each thread keeps a patch of sums in
// registers, and the blocks of a tile share out its cases.
#include <algorithm>

#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int side = 16;            // a block has side * side threads,
constexpr int patch = 4;            // each with patch * patch sums,
constexpr int tile = side * patch;  // which make a tile of the result
constexpr int depth = 32;           // the cases in a run

// Indexed [variable][case]. The padding puts a column in different banks.
using Stage = float[tile][depth + 1];

// Copies a run of cases of a tile's variables. Beyond its edges X counts as
// zeros, which add nothing to a sum.
__device__ void load(Stage& stage, const float* x, std::size_t cases,
                     unsigned variables, unsigned first, std::size_t start) {
  // Neighbouring threads take neighbouring cases, as they lie in memory.
  const unsigned thread = threadIdx.y * side + threadIdx.x;
  const std::size_t c = start + thread % depth;
  for (int k = 0; k < tile; k += side * side / depth) {
    const unsigned place = k + thread / depth;
    const unsigned v = first + place;
    const bool exists = c < cases && v < variables;
    stage[place][thread % depth] = exists ? x[v * cases + c] : 0;
  }
}

// blockIdx.x and blockIdx.y pick the tile, and blockIdx.z the share of cases.
__global__ void tiles(const float* x, float* gram, std::size_t cases,
                      unsigned variables) {
  // The whole block leaves together, so nobody is left waiting at a barrier.
  if (blockIdx.x > blockIdx.y) return;

  __shared__ Stage rows;
  __shared__ Stage columns;
  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;
  const unsigned first_row = blockIdx.y * tile;
  const unsigned first_column = blockIdx.x * tile;

  float sums[patch][patch] = {};
  for (std::size_t start = blockIdx.z * depth; start < cases;
       start += gridDim.z * depth) {
    load(rows, x, cases, variables, first_row, start);
    load(columns, x, cases, variables, first_column, start);
    // Each thread is about to read what others have loaded.
    __syncthreads();
    for (int c = 0; c < depth; ++c) {
      // 8 loads from shared memory give 16 products.
      float left[patch];
      float right[patch];
      for (int i = 0; i < patch; ++i) left[i] = rows[ty + i * side][c];
      for (int j = 0; j < patch; ++j) right[j] = columns[tx + j * side][c];
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) sums[i][j] += left[i] * right[j];
      }
    }
    // Nobody may load the next run while others still read this one.
    __syncthreads();
  }

  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; ++j) {
      const std::size_t row = first_row + ty + i * side;
      const std::size_t column = first_column + tx + j * side;
      if (row >= variables || column >= variables) continue;
      // The other shares add to the same entries, at any time.
      atomicAdd(&gram[row * variables + column], sums[i][j]);
      // A tile on the diagonal is its own mirror image.
      if (blockIdx.x != blockIdx.y) {
        atomicAdd(&gram[column * variables + row], sums[i][j]);
      }
    }
  }
}

// Enough shares to fill the card, and to keep each running sum short enough to
// be accurate in a float. But no share goes without a run of cases.
unsigned count_shares(std::size_t working_tiles, std::size_t cases) {
  const std::size_t blocks_wanted = 8 * multiprocessor_count();
  return std::clamp(ceil_div(blocks_wanted, working_tiles),
                    ceil_div(cases, 1 << 16), ceil_div(cases, depth));
}

}  // namespace

void fast_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  const std::size_t bytes = sizeof(float) * variables * variables;
  CUDA_CHECK(cudaMemsetAsync(gram, 0, bytes, stream));
  if (cases == 0) return;  // a grid of no shares would be an error

  const unsigned across = ceil_div(variables, tile);
  const unsigned shares = count_shares(across * (across + 1) / 2, cases);
  tiles<<<dim3(across, across, shares), dim3(side, side), 0, stream>>>(
      x, gram, cases, variables);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
