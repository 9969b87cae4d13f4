// A block computes a square tile of C, and each of its four warps keeps a
// quarter of it in registers. The block copies a panel of A and a panel of B to
// shared memory, multiplies them, and moves on along k.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int tile = 128;
constexpr int quarter = tile / 2;  // the side of a warp's square
constexpr int depth = 64;          // the columns of a panel
constexpr int block_size = 4 * warp_size;

struct Panel {
  uint4 packs[tile][depth / pack];

  // The swizzle puts the same column of eight rows in different banks.
  __device__ uint4* at(int row, int column) {
    return &packs[row][(column / pack) ^ (row % 8)];
  }

  // Whatever is outside the matrix becomes zeros.
  __device__ void start_copy(const __half* matrix, int rows, int k, int top,
                             int start) {
    for (int i = threadIdx.x * pack; i < tile * depth; i += block_size * pack) {
      const int row = top + i / depth;
      const int column = start + i % depth;
      const bool is_inside = row < rows && column < k;
      copy_async(at(i / depth, i % depth),
                 is_inside ? matrix + row * k + column : matrix, is_inside);
    }
  }
};

__global__ void __launch_bounds__(block_size)
    multiply_panels(const __half* a, const __half* b, __half* c, int m, int n,
                    int k) {
  __shared__ Panel of_a, of_b;
  const int lane = threadIdx.x % warp_size;
  const int warp_top = threadIdx.x / warp_size / 2 * quarter;
  const int warp_left = threadIdx.x / warp_size % 2 * quarter;
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;

  Sums sums[quarter / 16][quarter / 8] = {};
  for (int start = 0; start < k; start += depth) {
    of_a.start_copy(a, m, k, top, start);
    of_b.start_copy(b, n, k, left, start);
    commit_copies();
    wait_for_copies<0>();
    __syncthreads();  // every thread's part of the panels has arrived

#pragma unroll
    for (int t = 0; t < depth; t += 16) {
      FragmentA rows[quarter / 16];
#pragma unroll
      for (int i = 0; i < quarter / 16; ++i) {
        rows[i] = load_matrices(
            of_a.at(warp_top + 16 * i + lane % 16, t + lane / 16 * 8));
      }
#pragma unroll
      for (int j = 0; j < quarter / 8; j += 2) {
        // Two fragments of B. Their matrices go across first, and then down.
        const uint4 columns = load_matrices(of_b.at(
            warp_left + 8 * (j + lane / 16) + lane % 8, t + lane / 8 % 2 * 8));
#pragma unroll
        for (int i = 0; i < quarter / 16; ++i) {
          mma(sums[i][j], rows[i], {columns.x, columns.y});
          mma(sums[i][j + 1], rows[i], {columns.z, columns.w});
        }
      }
    }
    __syncthreads();  // the next round overwrites the panels
  }

#pragma unroll
  for (int i = 0; i < quarter / 16; ++i) {
#pragma unroll
    for (int j = 0; j < quarter / 8; ++j) {
#pragma unroll
      for (int e = 0; e < 4; e += 2) {
        const int row = top + warp_top + 16 * i + row_of_sum(e);
        const int column = left + warp_left + 8 * j + column_of_sum(e);
        if (row >= m || column >= n) continue;
        *reinterpret_cast<__half2*>(&c[row * n + column]) =
            __floats2half2_rn(sums[i][j][e], sums[i][j][e + 1]);
      }
    }
  }
}

}  // namespace

void mma_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                int k, cudaStream_t stream) {
  if (m == 0 || n == 0) return;
  const dim3 grid(ceil_div(n, tile), ceil_div(m, tile));
  multiply_panels<<<grid, block_size, 0, stream>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
