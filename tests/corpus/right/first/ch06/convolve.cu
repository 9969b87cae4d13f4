// The usual textbook answer: a constant array, a square tile, one output for each thread, and a
// radius that is known only when the kernel runs.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

constexpr int tile = 16;
constexpr int most_side = 2 * most_convolve_radius + 1;

__constant__ float weights[most_side * most_side];

__global__ void filter(const float* in, float* out, int width, int height, int radius) {
  __shared__ float pixels[tile + most_side - 1][tile + most_side - 1];
  const int left = blockIdx.x * tile;
  const int top = blockIdx.y * tile;
  for (int r = threadIdx.y; r < tile + 2 * radius; r += tile) {
    for (int c = threadIdx.x; c < tile + 2 * radius; c += tile) {
      pixels[r][c] = in[min(max(top + r - radius, 0), height - 1) * width +
                        min(max(left + c - radius, 0), width - 1)];
    }
  }
  __syncthreads();
  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= width || y >= height) return;
  const int side = 2 * radius + 1;
  float sum = 0;
  for (int r = 0; r < side; ++r) {
    for (int c = 0; c < side; ++c)
      sum += weights[r * side + c] * pixels[threadIdx.y + r][threadIdx.x + c];
  }
  out[y * width + x] = sum;
}

void convolve(const float* in, float* out, int width, int height, const float* host_weights,
              int radius, cudaStream_t stream) {
  if (width == 0 || height == 0) return;
  const std::size_t bytes = sizeof(float) * (2 * radius + 1) * (2 * radius + 1);
  CUDA_CHECK(
      cudaMemcpyToSymbolAsync(weights, host_weights, bytes, 0, cudaMemcpyHostToDevice, stream));
  const dim3 grid(ceil_div(width, tile), ceil_div(height, tile));
  filter<<<grid, dim3(tile, tile), 0, stream>>>(in, out, width, height, radius);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
