// Transposes a matrix twice: directly, and through a tile of shared memory.
// `in` is stored row by row, and `out` gets its columns one after another.
#include <cstdio>
#include <initializer_list>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int tile = 32;

__global__ void direct(const float* in, float* out, unsigned rows,
                       unsigned columns) {
  const std::size_t row = std::size_t{blockIdx.y} * blockDim.y + threadIdx.y;
  const std::size_t column = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row < rows && column < columns) {
    out[column * rows + row] = in[row * columns + column];
  }
}

__global__ void staged(const float* in, float* out, unsigned rows,
                       unsigned columns) {
  __shared__ float stage[tile][tile + 1];
  const std::size_t top = std::size_t{blockIdx.y} * tile;
  const std::size_t left = std::size_t{blockIdx.x} * tile;
  const unsigned tx = threadIdx.x;
  const unsigned ty = threadIdx.y;

  // Here tx runs along a row of `in`...
  if (top + ty < rows && left + tx < columns) {
    stage[ty][tx] = in[(top + ty) * columns + left + tx];
  }
  __syncthreads();  // each thread stores a value that another has loaded
  // ...and here along a row of `out`, which is a column of the tile.
  if (top + tx < rows && left + ty < columns) {
    out[(left + ty) * rows + top + tx] = stage[tx][ty];
  }
}

int main() try {
  constexpr int rows = 35;  // not square, and not whole tiles
  constexpr int columns = 70;
  float host[rows * columns];
  for (int i = 0; i < rows * columns; ++i) host[i] = i;

  const DeviceBuffer<float> in(rows * columns);
  const DeviceBuffer<float> first(in.size());
  const DeviceBuffer<float> second(in.size());
  CUDA_CHECK(cudaMemcpy(in.data(), host, sizeof host, cudaMemcpyHostToDevice));

  const dim3 block(tile, tile);
  const dim3 grid(ceil_div(columns, tile), ceil_div(rows, tile));
  direct<<<grid, block>>>(in.data(), first.data(), rows, columns);
  staged<<<grid, block>>>(in.data(), second.data(), rows, columns);
  CUDA_CHECK(cudaGetLastError());

  int wrong = 0;
  for (const float* out : {first.data(), second.data()}) {
    CUDA_CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int i = 0; i < rows * columns; ++i) {
      const int expected = i % rows * columns + i / rows;
      wrong += host[i] != expected;
    }
  }
  std::printf("%d entries are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
