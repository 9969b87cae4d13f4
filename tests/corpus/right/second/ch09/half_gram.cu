// Both triangles, from fragments of 32 by 8. The panels have a row for each case, and each block
// takes one run of neighbouring cases.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

using namespace nvcuda::wmma;

namespace {

constexpr int side = 64;
constexpr int step = 16;

__global__ void all_tiles(const __half* x, float* gram, size_t cases, size_t variables,
                          size_t run) {
  extern __shared__ __align__(32) unsigned char bytes[];
  auto* panels = reinterpret_cast<__half(*)[step][side]>(bytes);
  const size_t corners[2] = {blockIdx.y * side, blockIdx.z * side};
  const size_t end = min(cases, (blockIdx.x + 1) * run);

  fragment<accumulator, 32, 8, 16, float> sums[side / 8];
  for (auto& each : sums) fill_fragment(each, 0.0f);
  for (size_t first = blockIdx.x * run; first < end; first += step) {
    const size_t c = first + threadIdx.x % step;
    for (int p = 0; p < 2; ++p) {
      for (int i = threadIdx.y * 2 + threadIdx.x / step; i < side; i += 4) {
        const size_t v = corners[p] + i;
        panels[p][c - first][i] = c < end && v < variables ? x[v * cases + c] : __half{};
      }
    }
    __syncthreads();
    fragment<matrix_a, 32, 8, 16, __half, col_major> a;
    load_matrix_sync(a, &panels[0][0][32 * threadIdx.y], side);
    for (int j = 0; j < side / 8; ++j) {
      fragment<matrix_b, 32, 8, 16, __half, row_major> b;
      load_matrix_sync(b, &panels[1][0][8 * j], side);
      mma_sync(sums[j], a, b, sums[j]);
    }
    __syncthreads();
  }

  float* strip = reinterpret_cast<float*>(bytes) + threadIdx.y * 32 * 8;
  const size_t row = corners[0] + 32 * threadIdx.y + threadIdx.x;
  for (int j = 0; j < side / 8; ++j) {
    store_matrix_sync(strip, sums[j], 32, mem_col_major);
    __syncwarp();
    for (size_t i = 0, column = corners[1] + 8 * j; i < 8 && column < variables; ++i, ++column) {
      if (row < variables) atomicAdd(&gram[column * variables + row], strip[i * 32 + threadIdx.x]);
    }
    __syncwarp();
  }
}

}  // namespace

void workbook::half_gram(const __half* x, float* gram, std::size_t cases, int variables,
                         cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(gram, 0, sizeof(float) * variables * variables, stream));
  if (cases == 0) return;
  const std::size_t run = 1000 + cases / 4096;
  const unsigned across = ceil_div(variables, side);
  all_tiles<<<dim3(ceil_div(cases, run), across, across), dim3(32, 2),
              2 * step * side * sizeof(__half), stream>>>(x, gram, cases, variables, run);
  CUDA_CHECK(cudaGetLastError());
}
