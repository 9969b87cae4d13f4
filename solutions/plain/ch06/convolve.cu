// A convolution through a shared tile. Each thread sums a short column of
// outputs in registers, and the weights travel as an argument of the kernel.
#include <cstring>

#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

constexpr int columns = 128;  // of a block's outputs, with a thread for each
constexpr int rows = 8;

template <int radius>
struct Weights {
  float at[2 * radius + 1][2 * radius + 1];
};

__device__ int clamped(int index, int size) {
  return min(max(index, 0), size - 1);
}

template <int radius>
__global__ void filter(const float* in, float* out, int width, int height,
                       Weights<radius> weights) {
  constexpr int side = 2 * radius + 1;
  constexpr int tile_rows = rows + 2 * radius;
  constexpr int tile_columns = columns + 2 * radius;
  __shared__ float tile[tile_rows][tile_columns];
  const int t = threadIdx.x;
  const int left = blockIdx.x * columns;
  const int top = blockIdx.y * rows;

  // Slot [r][c] gets the pixel in row top - radius + r and column
  // left - radius + c. Beyond an edge, it gets the nearest pixel.
  for (int slot = t; slot < tile_rows * tile_columns; slot += columns) {
    const int y = clamped(top - radius + slot / tile_columns, height);
    const int x = clamped(left - radius + slot % tile_columns, width);
    tile[slot / tile_columns][slot % tile_columns] = in[y * width + x];
  }
  __syncthreads();  // a square holds pixels that other threads have loaded

  if (left + t >= width) return;

  // With the loops unrolled, every index is a constant. So the sums stay in
  // registers, and a pixel that several outputs use is read from the tile once.
  float sums[rows] = {};
#pragma unroll
  for (int r = 0; r < side; ++r) {
#pragma unroll
    for (int c = 0; c < side; ++c) {
#pragma unroll
      for (int k = 0; k < rows; ++k) {
        sums[k] += weights.at[r][c] * tile[k + r][t + c];
      }
    }
  }
#pragma unroll
  for (int k = 0; k < rows; ++k) {
    if (top + k < height) out[(top + k) * width + left + t] = sums[k];
  }
}

template <int radius>
void launch(const float* in, float* out, int width, int height,
            const float* host_weights, cudaStream_t stream) {
  // The launch copies its arguments, so this need not outlive the call.
  Weights<radius> weights;
  std::memcpy(weights.at, host_weights, sizeof weights.at);
  const dim3 grid(ceil_div(width, columns), ceil_div(height, rows));
  filter<<<grid, columns, 0, stream>>>(in, out, width, height, weights);
  CUDA_CHECK(cudaGetLastError());
}

void convolve(const float* in, float* out, int width, int height,
              const float* host_weights, int radius, cudaStream_t stream) {
  if (width == 0 || height == 0) return;
  if (radius == 0) launch<0>(in, out, width, height, host_weights, stream);
  if (radius == 1) launch<1>(in, out, width, height, host_weights, stream);
  if (radius == 2) launch<2>(in, out, width, height, host_weights, stream);
  if (radius == 3) launch<3>(in, out, width, height, host_weights, stream);
  if (radius == 4) launch<4>(in, out, width, height, host_weights, stream);
}

}  // namespace workbook
