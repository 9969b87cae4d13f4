// Adds its column's number to each element of a matrix, with tensor copies in
// and out.
#include <cstdio>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/tensor_copy.hpp"

using namespace workbook;

constexpr int box_rows = 8;
using Tile = Box<float, box_rows>;

// A thread has one element of the box.
__global__ void number_columns(const __grid_constant__ CUtensorMap map) {
  __shared__ Tile box;
  __shared__ Barrier full;
  const Corner corner{.row = int(blockIdx.y * box_rows),
                      .column = int(blockIdx.x * Tile::columns)};
  const bool is_first = threadIdx.x == 0 && threadIdx.y == 0;

  if (is_first) {
    full.init(1);
    publish_barriers();
    full.arrive_and_expect(sizeof box);
    load_box(box, map, corner, full);
  }
  __syncthreads();  // no thread may wait on the barrier before it exists
  full.wait(0);

  *box.at(threadIdx.y, threadIdx.x) += corner.column + threadIdx.x;

  fence_async_proxy();
  __syncthreads();  // the store reads what all the threads wrote
  if (is_first) {
    store_box(box, map, corner);
    wait_for_stores<0>();  // shared memory ends with the block
  }
}

int main() try {
  constexpr int rows = 10;
  constexpr int columns = 36;
  std::vector<float> host(rows * columns, 100);
  const DeviceBuffer<float> matrix(host.size());
  CUDA_CHECK(cudaMemcpy(matrix.data(), host.data(), matrix.bytes(),
                        cudaMemcpyDefault));

  const CUtensorMap map = tensor_map<box_rows>(matrix.data(), rows, columns);
  const dim3 grid(ceil_div(columns, Tile::columns), ceil_div(rows, box_rows));
  number_columns<<<grid, dim3(Tile::columns, box_rows)>>>(map);
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaMemcpy(host.data(), matrix.data(), matrix.bytes(),
                        cudaMemcpyDefault));
  std::printf("The last row goes from %g to %g\n", host[host.size() - columns],
              host.back());
  for (int i = 0; i < rows * columns; ++i) {
    if (host[i] != 100 + i % columns) return 1;
  }
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
