// Multiplies every pair of the 256 rows of a table, 64 rows at a time, with
// wgmma. The rows are of 0s and 1s, so a product counts the 1s that two rows
// share.
#include <cstdio>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/wgmma.hpp"

using namespace workbook;

constexpr int rows = 256;
using Table = Box<__half, rows>;

// A block is one warpgroup.
__global__ void count_overlaps(const __grid_constant__ CUtensorMap map,
                               float* overlaps) {
  __shared__ Table table;
  __shared__ Barrier full;
  if (threadIdx.x == 0) {
    full.init(1);
    publish_barriers();
    full.arrive_and_expect(sizeof table);
    load_box(table, map, {0, 0}, full);
  }
  __syncthreads();  // no thread may wait on the barrier before it exists
  full.wait(0);

  const int top = blockIdx.x * 64;
  Sums sums[rows / 8] = {};
  wgmma_fence(sums);
#pragma unroll
  for (int t = 0; t < Table::columns; t += 16) {
    wgmma(sums, describe(table, top, t), describe(table, 0, t));
  }
  wgmma_commit();
  wgmma_wait<0>(sums);

  const int first_row = top + threadIdx.x / 32 * 16;
#pragma unroll
  for (int j = 0; j < rows / 8; ++j) {
    for (int e = 0; e < 4; ++e) {
      const int row = first_row + row_of_sum(e);
      overlaps[row * rows + 8 * j + column_of_sum(e)] = sums[j][e];
    }
  }
}

int main() try {
  // Row r starts with r / 4 ones.
  std::vector<__half> host(rows * Table::columns);
  for (int i = 0; i < rows * Table::columns; ++i) {
    host[i] = i % Table::columns < i / Table::columns / 4 ? 1.0f : 0.0f;
  }
  const DeviceBuffer<__half> table(host.size());
  const DeviceBuffer<float> overlaps(rows * rows);
  CUDA_CHECK(
      cudaMemcpy(table.data(), host.data(), table.bytes(), cudaMemcpyDefault));

  count_overlaps<<<rows / 64, warpgroup_size>>>(
      tensor_map<rows>(table.data(), rows, Table::columns), overlaps.data());
  CUDA_CHECK(cudaGetLastError());

  std::vector<float> found(overlaps.size());
  CUDA_CHECK(cudaMemcpy(found.data(), overlaps.data(), overlaps.bytes(),
                        cudaMemcpyDefault));
  std::printf("Rows 100 and 200 share %g ones\n", found[100 * rows + 200]);
  for (int i = 0; i < rows * rows; ++i) {
    const int shared = min(i / rows, i % rows) / 4;
    if (found[i] != shared) return 1;
  }
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
