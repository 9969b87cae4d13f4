// A warp computes one 16 by 16 tile of C, straight from global memory.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int warps = 4;  // in a block, on neighbouring tiles of one row

__global__ void multiply(const __half* a, const __half* b, float* c, int n,
                         int k) {
  const int row = blockIdx.y * 16;
  const int column = (blockIdx.x * warps + threadIdx.x / 32) * 16;
  if (column >= n) return;  // all the lanes of a warp agree about this

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int t = 0; t < k; t += 16) {
    // The leading dimension is the length of a row of the whole matrix.
    wmma::load_matrix_sync(left, a + row * k + t, k);
    wmma::load_matrix_sync(right, b + t * n + column, n);
    wmma::mma_sync(sums, left, right, sums);
  }
  wmma::store_matrix_sync(c + row * n + column, sums, n, wmma::mem_row_major);
}

}  // namespace

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
            cudaStream_t stream) {
  const dim3 grid(ceil_div(n, warps * 16), m / 16);
  multiply<<<grid, warps * 32, 0, stream>>>(a, b, c, n, k);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
