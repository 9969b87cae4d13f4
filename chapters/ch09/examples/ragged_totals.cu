// Sums each row of a table of any shape, by multiplying it by a tile of ones.
// A block is one warp, and takes 16 rows.
#include <mma.h>

#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;
namespace wmma = nvcuda::wmma;

__global__ void total_rows(const __half* table, int rows, int columns,
                           float* totals) {
  __shared__ __align__(32) __half tile[16][16];
  __shared__ __align__(32) float results[16][16];
  const int lane = threadIdx.x;
  const int top = blockIdx.x * 16;

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> values;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> ones;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(ones, __float2half(1.0f));
  wmma::fill_fragment(sums, 0.0f);

  for (int start = 0; start < columns; start += 16) {
    for (int i = lane; i < 16 * 16; i += 32) {
      const int row = top + i / 16;
      const int column = start + i % 16;
      const bool is_inside = row < rows && column < columns;
      tile[i / 16][i % 16] =
          is_inside ? table[row * columns + column] : __float2half(0.0f);
    }
    __syncthreads();  // the tile is whole before it is loaded
    wmma::load_matrix_sync(values, &tile[0][0], 16);
    wmma::mma_sync(sums, values, ones, sums);
    __syncthreads();  // and is loaded before it is overwritten
  }

  wmma::store_matrix_sync(&results[0][0], sums, 16, wmma::mem_row_major);
  __syncthreads();  // a lane reads what another may have stored
  if (lane < 16 && top + lane < rows) totals[top + lane] = results[lane][0];
}

int main() try {
  constexpr int rows = 21;
  constexpr int columns = 37;
  __half host_table[rows * columns];
  float expected[rows] = {};
  for (int i = 0; i < rows * columns; ++i) {
    host_table[i] = __int2half_rn(i);
    expected[i / columns] += static_cast<float>(i);
  }

  const DeviceBuffer<__half> table(rows * columns);
  const DeviceBuffer<float> totals(rows);
  CUDA_CHECK(cudaMemcpy(table.data(), host_table, table.bytes(),
                        cudaMemcpyHostToDevice));
  total_rows<<<ceil_div(rows, 16), 32>>>(table.data(), rows, columns,
                                         totals.data());
  CUDA_CHECK(cudaGetLastError());

  float host[rows];
  CUDA_CHECK(
      cudaMemcpy(host, totals.data(), sizeof host, cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int row = 0; row < rows; ++row) wrong += host[row] != expected[row];
  std::printf("%d of %d totals are wrong\n", wrong, rows);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
