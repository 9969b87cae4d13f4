// Jacobi steps on a plate: a launch for each, between two arrays.
#include <utility>

#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

__global__ void spread(const float* from, float* to, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int i = y * width + x;
  if (x == 0 || x == width - 1 || y == 0 || y == height - 1) {
    to[i] = from[i];  // the next step reads its edges from `to`
  } else {
    to[i] = (from[i - width] + from[i + width] + from[i - 1] + from[i + 1]) / 4;
  }
}

void heat(float* plate, float* spare, int width, int height, int steps,
          cudaStream_t stream) {
  if (width == 0 || height == 0) return;
  const dim3 block(64, 4);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));

  float* from = plate;
  float* to = spare;
  for (int step = 0; step < steps; ++step) {
    spread<<<grid, block, 0, stream>>>(from, to, width, height);
    CUDA_CHECK(cudaGetLastError());
    std::swap(from, to);
  }

  // After an odd number of steps, the result is in `spare`.
  if (from == plate) return;
  const std::size_t bytes = sizeof(float) * width * height;
  CUDA_CHECK(cudaMemcpyAsync(plate, from, bytes, cudaMemcpyDefault, stream));
}

}  // namespace workbook
