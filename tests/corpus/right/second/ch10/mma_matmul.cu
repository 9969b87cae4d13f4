#include <mma.h>

#include <algorithm>
#include <cmath>

#include "chapters/ch10/contract.hpp"
#include "common/cuda/check.hpp"

namespace workbook {
namespace {

namespace wmma = nvcuda::wmma;
constexpr int tile_side = 64, pitch = 72;

__device__ void stage(__half (*tile)[pitch], const __half* from, int first, int rows, int k0,
                      int k) {
  for (int i = threadIdx.x; i < tile_side * 8; i += blockDim.x) {
    const int r = i / 8, col = i % 8 * 8;
    uint4 bits = make_uint4(0, 0, 0, 0);
    if (first + r < rows && k0 + col < k)
      bits = *reinterpret_cast<const uint4*>(from + size_t(first + r) * k + k0 + col);
    *reinterpret_cast<uint4*>(&tile[r][col]) = bits;
  }
}

__global__ void gemm(const __half* a, const __half* b, __half* c, int m, int n, int k) {
  __shared__ __align__(128) __half sa[tile_side][pitch];
  __shared__ __align__(128) __half sb[tile_side][pitch];
  __shared__ __align__(128) float sc[tile_side][pitch];
  const int warp = threadIdx.x / 32;
  const int m0 = blockIdx.x * tile_side, n0 = blockIdx.y * tile_side;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc[4];
  for (int j = 0; j < 4; ++j) wmma::fill_fragment(acc[j], 0.0f);
  for (int k0 = 0; k0 < k; k0 += tile_side) {
    stage(sa, a, m0, m, k0, k);
    stage(sb, b, n0, n, k0, k);
    __syncthreads();
    for (int kk = 0; kk < tile_side; kk += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> fa;
      wmma::load_matrix_sync(fa, &sa[warp * 16][kk], pitch);
      for (int j = 0; j < 4; ++j) {
        wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> fb;
        wmma::load_matrix_sync(fb, &sb[j * 16][kk], pitch);
        wmma::mma_sync(acc[j], fa, fb, acc[j]);
      }
    }
    __syncthreads();  // before the next tiles
  }
  for (int j = 0; j < 4; ++j)
    wmma::store_matrix_sync(&sc[warp * 16][j * 16], acc[j], pitch, wmma::mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x; i < tile_side * tile_side; i += blockDim.x) {
    const int r = i / tile_side, col = i % tile_side;
    if (m0 + r < m && n0 + col < n) c[size_t(m0 + r) * n + n0 + col] = __float2half(sc[r][col]);
  }
}

}  // namespace

void mma_matmul(const __half* a, const __half* b, __half* c, int m, int n, int k,
                cudaStream_t stream) {
  if (m == 0 || n == 0) return;
  gemm<<<dim3((m + tile_side - 1) / tile_side, (n + tile_side - 1) / tile_side), 128, 0, stream>>>(
      a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
