// Sums each row of a table on the tensor cores, while the next piece of the
// table is being copied. A block is one warp, and takes 16 rows. The table is
// made of whole pieces.
#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include <cstdio>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;
namespace wmma = nvcuda::wmma;

#ifndef PADDING  // try -D PADDING=0
#define PADDING 8
#endif

constexpr int depth = 64;  // the columns of a piece
constexpr int pack = 8;    // the halves in 16 bytes
constexpr int pitch = depth + PADDING;

__device__ void start_copy(__half (&to)[16][pitch], const __half* from,
                           int columns) {
  for (int i = threadIdx.x; i < 16 * depth / pack; i += 32) {
    const int row = i / (depth / pack);
    const int place = i % (depth / pack) * pack;
    __pipeline_memcpy_async(&to[row][place], from + row * columns + place, 16);
  }
}

__global__ void total_rows(const __half* table, int columns, float* totals) {
  __shared__ __align__(32) __half stages[2][16][pitch];
  __shared__ __align__(32) float results[16][16];
  const __half* rows = table + blockIdx.x * 16 * columns;

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> values;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> ones;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(ones, __float2half(1.0f));
  wmma::fill_fragment(sums, 0.0f);

  int now = 0;
  start_copy(stages[now], rows, columns);
  __pipeline_commit();
  for (int next = depth; next <= columns; next += depth) {
    if (next < columns) start_copy(stages[1 - now], rows + next, columns);
    __pipeline_commit();       // even an empty batch counts
    __pipeline_wait_prior(1);  // all my batches but the newest have arrived
    __syncthreads();           // and so have those of the other threads
    for (int c = 0; c < depth; c += 16) {
      wmma::load_matrix_sync(values, &stages[now][0][c], pitch);
      wmma::mma_sync(sums, values, ones, sums);
    }
    __syncthreads();  // the next round copies into this stage
    now = 1 - now;
  }

  wmma::store_matrix_sync(&results[0][0], sums, 16, wmma::mem_col_major);
  __syncthreads();  // a lane reads what another may have stored
  if (threadIdx.x < 16) {
    totals[blockIdx.x * 16 + threadIdx.x] = results[0][threadIdx.x];
  }
}

int main() try {
  constexpr int rows = 64;
  constexpr int columns = 1024;
  std::vector<__half> host_table(rows * columns);
  std::vector<float> expected(rows);
  for (int i = 0; i < rows * columns; ++i) {
    host_table[i] = __int2half_rn(i % 101);
    expected[i / columns] += static_cast<float>(i % 101);
  }
  const DeviceBuffer<__half> table(rows * columns);
  CUDA_CHECK(cudaMemcpy(table.data(), host_table.data(), table.bytes(),
                        cudaMemcpyHostToDevice));

  const DeviceBuffer<float> totals(rows);
  total_rows<<<rows / 16, 32>>>(table.data(), columns, totals.data());
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> host(rows);
  CUDA_CHECK(cudaMemcpy(host.data(), totals.data(), totals.bytes(),
                        cudaMemcpyDeviceToHost));
  const bool is_right = host == expected;
  std::puts(is_right ? "The totals are right" : "The totals are wrong");
  return is_right ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
