// Up to two steps for each launch, on overlapping tiles in shared memory. The number of launches is
// even, so nothing is copied.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

constexpr int columns = 32;
constexpr int rows = 16;
constexpr int halo = 2;

__global__ void advance(const float* from, float* to, int width, int height, int steps) {
  __shared__ float tile[rows][columns];
  const int c = threadIdx.x;
  const int r = threadIdx.y;
  const int x = blockIdx.x * (columns - 2 * halo) + c - halo;
  const int y = blockIdx.y * (rows - 2 * halo) + r - halo;
  const bool exists = x >= 0 && x < width && y >= 0 && y < height;
  const int depth = min(min(c, columns - 1 - c), min(r, rows - 1 - r));
  const bool moves = depth > 0 && x > 0 && x < width - 1 && y > 0 && y < height - 1;
  float mine = exists ? from[y * width + x] : 0;
  for (int step = 0; step < steps; ++step) {
    tile[r][c] = mine;
    __syncthreads();
    if (moves) mine = (tile[r][c - 1] + tile[r - 1][c] + tile[r][c + 1] + tile[r + 1][c]) / 4;
    __syncthreads();
  }
  if (exists && depth >= halo) to[y * width + x] = mine;
}

void heat(float* plate, float* spare, int width, int height, int steps, cudaStream_t stream) {
  if (width == 0 || height == 0) return;
  const dim3 block(columns, rows);
  const dim3 grid(ceil_div(width, columns - 2 * halo), ceil_div(height, rows - 2 * halo));
  for (int left = steps; left > 0; left -= 2 * halo) {
    advance<<<grid, block, 0, stream>>>(plate, spare, width, height, min(left, halo));
    advance<<<grid, block, 0, stream>>>(spare, plate, width, height, min(left - halo, halo));
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
