// A block loads a tile as square boxes, transposes each box in shared memory,
// and stores it at the mirrored place. The copies deal with the matrix's edges,
// so the kernel has no guards.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/tensor_copy.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int side = 32;   // of a box
constexpr int across = 2;  // boxes, so that memory sees runs of 256 bytes
constexpr int boxes = across * across;
constexpr int tile = across * side;
constexpr int block_size = side * side / 4;  // a thread for each float4

__global__ void __launch_bounds__(block_size)
    transpose_tiles(const __grid_constant__ CUtensorMap in,
                    const __grid_constant__ CUtensorMap out) {
  __shared__ Box<float, side> loaded[boxes];
  __shared__ Box<float, side> transposed[boxes];
  __shared__ Barrier full;
  const auto top = [](int b) -> int {
    return blockIdx.x * tile + b / across * side;
  };
  const auto left = [](int b) -> int {
    return blockIdx.y * tile + b % across * side;
  };

  if (threadIdx.x == 0) {
    full.init(1);
    publish_barriers();
    full.arrive_and_expect(sizeof loaded);
    for (int b = 0; b < boxes; ++b) {
      load_box(loaded[b], in, {top(b), left(b)}, full);
    }
  }
  __syncthreads();  // no thread may wait on the barrier before it exists
  full.wait(0);

  // A warp reads down four columns, which the swizzle has spread over all the
  // banks, and writes along four rows.
  const unsigned row = threadIdx.x % warp_size;
  const unsigned column = threadIdx.x / warp_size * 4;
  for (int b = 0; b < boxes; ++b) {
    const float4 four = *reinterpret_cast<float4*>(loaded[b].at(row, column));
    *transposed[b].at(column, row) = four.x;
    *transposed[b].at(column + 1, row) = four.y;
    *transposed[b].at(column + 2, row) = four.z;
    *transposed[b].at(column + 3, row) = four.w;
  }
  fence_async_proxy();
  __syncthreads();  // the stores read what all the threads wrote

  if (threadIdx.x == 0) {
    for (int b = 0; b < boxes; ++b) {
      store_box(transposed[b], out, {left(b), top(b)});
    }
    wait_for_stores<0>();  // shared memory ends with the block
  }
}

}  // namespace

void tma_transpose(const float* in, float* out, int rows, int columns,
                   cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid(ceil_div(rows, tile), ceil_div(columns, tile));
  transpose_tiles<<<grid, block_size, 0, stream>>>(
      tensor_map<side>(in, rows, columns),
      tensor_map<side>(out, columns, rows));
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
