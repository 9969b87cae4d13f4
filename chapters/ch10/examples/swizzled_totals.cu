// Sums each row of a table with 64 columns, by multiplying it by ones. A warp
// stages 16 rows, and loads its fragments with ldmatrix.
// Profile it with -D SWIZZLE=0 too.
#include <cstdio>
#include <vector>

#include "common/cuda/async_copy.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"

#ifndef SWIZZLE
#define SWIZZLE 1
#endif

using namespace workbook;

constexpr int columns = 64;

struct Tile {
  uint4 packs[16][columns / pack];

  __device__ uint4* at(int row, int column) {
    const int swizzle = SWIZZLE ? row % 8 : 0;
    return &packs[row][(column / pack) ^ swizzle];
  }
};

__global__ void add_rows(const __half* table, float* totals, int rows) {
  __shared__ Tile tile;
  const int lane = threadIdx.x;
  const int top = blockIdx.x * 16;
  for (int i = lane * pack; i < 16 * columns; i += 32 * pack) {
    const bool is_inside = top + i / columns < rows;
    copy_async(tile.at(i / columns, i % columns),
               is_inside ? table + top * columns + i : table, is_inside);
  }
  commit_copies();
  wait_for_copies<0>();
  __syncthreads();  // a lane loads what other lanes have copied

  const FragmentB ones{round_pair(1, 1), round_pair(1, 1)};
  Sums sums = {};
  for (int t = 0; t < columns; t += 16) {
    const FragmentA part = load_matrices(tile.at(lane % 16, t + lane / 16 * 8));
    mma(sums, part, ones);
  }

  // All eight columns of the sums are equal, so we store column 0.
  for (int e = 0; e < 4; ++e) {
    const int row = top + row_of_sum(e);
    if (column_of_sum(e) == 0 && row < rows) totals[row] = sums[e];
  }
}

int main() try {
  constexpr int rows = 1000;
  std::vector<__half> host(rows * columns);
  std::vector<float> expected(rows);
  for (int i = 0; i < rows * columns; ++i) {
    host[i] = i % 97;
    expected[i / columns] += static_cast<float>(i % 97);
  }
  const DeviceBuffer<__half> table(host.size());
  const DeviceBuffer<float> totals(rows);
  CUDA_CHECK(
      cudaMemcpy(table.data(), host.data(), table.bytes(), cudaMemcpyDefault));
  add_rows<<<ceil_div(rows, 16), 32>>>(table.data(), totals.data(), rows);
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> found(rows);
  CUDA_CHECK(cudaMemcpy(found.data(), totals.data(), totals.bytes(),
                        cudaMemcpyDefault));
  std::puts(found == expected ? "every total is right" : "a total is wrong");
  return found == expected ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
