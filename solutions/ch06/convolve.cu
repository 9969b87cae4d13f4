// A convolution through a shared tile. Each thread sums a short column of
// outputs in registers, and the weights travel as an argument of the kernel.
#include <cstring>

#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// A block's outputs, with a thread for each column. A larger square has more
// halo, so it gains more from a taller tile.
constexpr int columns = 256;
template <int radius>
constexpr int rows = radius < 2 ? 8 : 16;

template <int radius>
using Tile = float[rows<radius> + 2 * radius][columns + 2 * radius];

template <int radius>
struct Weights {
  float at[2 * radius + 1][2 * radius + 1];
};

// Slot [r][c] gets the pixel in row top - radius + r and column
// left - radius + c, both clamped.
template <int radius>
__device__ void load(Tile<radius>& tile, const float* in, int width, int height,
                     int left, int top) {
  constexpr int tile_rows = rows<radius> + 2 * radius;
  const auto fill = [&](int r, int c) {
    const int y = min(max(top - radius + r, 0), height - 1);
    const int x = min(max(left - radius + c, 0), width - 1);
    tile[r][c] = in[y * width + x];
  };

  // Each thread takes its own column, so a warp's loads start where its
  // stores will, and the column is clamped only once.
  const int t = threadIdx.x;
#pragma unroll
  for (int r = 0; r < tile_rows; ++r) fill(r, radius + t);

  // That leaves the halos at the two sides: at most one slot for each thread.
  if constexpr (radius > 0) {
    static_assert(2 * radius * tile_rows <= columns);
    const int r = t / (2 * radius);
    const int c = t % (2 * radius);
    if (r < tile_rows) fill(r, c < radius ? c : columns + c);
  }
}

// The bounds say that four blocks on a multiprocessor are enough. Without them
// the compiler saves registers to fit eight, and large squares are slower.
template <int radius>
__global__ void __launch_bounds__(columns, 4)
    filter(const float* in, float* out, int width, int height,
           Weights<radius> weights) {
  __shared__ Tile<radius> tile;
  const int left = blockIdx.x * columns;
  const int top = blockIdx.y * rows<radius>;
  load<radius>(tile, in, width, height, left, top);
  __syncthreads();  // a square holds pixels that other threads have loaded

  const int t = threadIdx.x;
  if (left + t >= width) return;

  // With the loops unrolled, every index is a constant. So the sums stay in
  // registers, and a pixel that several outputs use is read from the tile once.
  float sums[rows<radius>] = {};
#pragma unroll
  for (int c = 0; c <= 2 * radius; ++c) {
#pragma unroll
    for (int r = 0; r <= 2 * radius; ++r) {
#pragma unroll
      for (int k = 0; k < rows<radius>; ++k) {
        sums[k] += weights.at[r][c] * tile[k + r][t + c];
      }
    }
  }

#pragma unroll
  for (int k = 0; k < rows<radius>; ++k) {
    if (top + k < height) out[(top + k) * width + left + t] = sums[k];
  }
}

template <int radius>
void launch(const float* in, float* out, int width, int height,
            const float* host_weights, cudaStream_t stream) {
  // The launch copies its arguments, so this need not outlive the call.
  Weights<radius> weights;
  std::memcpy(weights.at, host_weights, sizeof weights.at);
  const dim3 grid(ceil_div(width, columns), ceil_div(height, rows<radius>));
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
