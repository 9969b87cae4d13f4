// Exercise: multiply two matrices with mma.sync and ldmatrix.
// The contract is in chapters/ch10/contract.hpp.
//
// Four warps share a tile of 128 by 128. The panels are padded, not swizzled,
// and there are two of each, so that one is filled while the other is used.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int side = 128;      // of a block's tile of C
constexpr int warp_side = 64;  // of a warp's quarter of that tile
constexpr int depth = 32;      // the columns of a panel
constexpr int threads = 4 * warp_size;
constexpr int row_packs = depth / pack;

struct Panel {
  uint4 packs[side][row_packs + 1];  // the last pack is padding
};

// Starts to copy the panel at (top, left), with zeros outside the matrix.
__device__ void stage(Panel& panel, const __half* matrix, int rows, int k, int top, int left) {
#pragma unroll
  for (int first = 0; first < side * row_packs; first += threads) {
    const int i = first + threadIdx.x;
    const int row = i / row_packs;
    const int p = i % row_packs;
    const int column = left + p * pack;
    const bool is_inside = top + row < rows && column < k;
    const int offset = is_inside ? (top + row) * k + column : 0;
    copy_async(&panel.packs[row][p], matrix + offset, is_inside);
  }
}

__global__ void __launch_bounds__(threads)
    multiply(const __half* a, const __half* b, __half* c, int m, int n, int k) {
  __shared__ Panel of_a[2];
  __shared__ Panel of_b[2];
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  const int top = blockIdx.x * side;
  const int left = blockIdx.y * side;
  const int warp_top = warp / 2 * warp_side;
  const int warp_left = warp % 2 * warp_side;

  const auto start_copies = [&](int t) {
    stage(of_a[t / depth % 2], a, m, k, top, t);
    stage(of_b[t / depth % 2], b, n, k, left, t);
    commit_copies();
  };

  Sums sums[warp_side / 16][warp_side / 8] = {};
  if (k > 0) start_copies(0);
  for (int t = 0; t < k; t += depth) {
    wait_for_copies<0>();
    __syncthreads();  // these panels are full, and the others are free
    if (t + depth < k) start_copies(t + depth);

    const Panel& panel_a = of_a[t / depth % 2];
    const Panel& panel_b = of_b[t / depth % 2];
#pragma unroll
    for (int p = 0; p < row_packs; p += 2) {
      // Both are loaded down, then across. So {x, z} is B's first fragment.
      uint4 from_a[warp_side / 16];
      uint4 from_b[warp_side / 16];
#pragma unroll
      for (int i = 0; i < warp_side / 16; ++i) {
        const int row = 16 * i + lane % 16;
        const int mine = p + lane / 16;
        from_a[i] = load_matrices(&panel_a.packs[warp_top + row][mine]);
        from_b[i] = load_matrices(&panel_b.packs[warp_left + row][mine]);
      }
#pragma unroll
      for (int i = 0; i < warp_side / 16; ++i) {
#pragma unroll
        for (int j = 0; j < warp_side / 16; ++j) {
          mma(sums[i][2 * j], from_a[i], {from_b[j].x, from_b[j].z});
          mma(sums[i][2 * j + 1], from_a[i], {from_b[j].y, from_b[j].w});
        }
      }
    }
  }

  // n is even, so a lane's pair is all inside or all outside.
#pragma unroll
  for (int i = 0; i < warp_side / 16; ++i) {
#pragma unroll
    for (int j = 0; j < warp_side / 8; ++j) {
#pragma unroll
      for (int e = 0; e < 4; e += 2) {
        const int row = top + warp_top + 16 * i + row_of_sum(e);
        const int column = left + warp_left + 8 * j + column_of_sum(e);
        if (row < m && column < n) {
          *reinterpret_cast<unsigned*>(c + row * n + column) =
              round_pair(sums[i][j][e], sums[i][j][e + 1]);
        }
      }
    }
  }
}

}  // namespace

void mma_matmul(const __half* a, const __half* b, __half* c, int m, int n, int k,
                cudaStream_t stream) {
  if (m == 0 || n == 0) return;
  const dim3 blocks(ceil_div(m, side), ceil_div(n, side));
  multiply<<<blocks, threads, 0, stream>>>(a, b, c, m, n, k);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
