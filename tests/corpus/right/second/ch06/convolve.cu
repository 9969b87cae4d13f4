// No shared memory: four outputs for each thread, and the weights in memory that the stream owns.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

constexpr int outputs = 4;

template <int radius>
__global__ void filter(const float* __restrict__ in, float* __restrict__ out, int width, int height,
                       const float* __restrict__ weights) {
  constexpr int side = 2 * radius + 1;
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * outputs;
  if (x >= width || top >= height) return;
  float sums[outputs] = {};
#pragma unroll
  for (int r = 0; r < outputs + side - 1; ++r) {
    const int row = min(max(top + r - radius, 0), height - 1) * width;
#pragma unroll
    for (int c = 0; c < side; ++c) {
      const float pixel = in[row + min(max(x + c - radius, 0), width - 1)];
#pragma unroll
      for (int k = 0; k < outputs; ++k) {
        if (k <= r && r - k < side) sums[k] += weights[(r - k) * side + c] * pixel;
      }
    }
  }
#pragma unroll
  for (int k = 0; k < outputs; ++k) {
    if (top + k < height) out[(top + k) * width + x] = sums[k];
  }
}

void convolve(const float* in, float* out, int width, int height, const float* host_weights,
              int radius, cudaStream_t stream) {
  if (width == 0 || height == 0) return;
  const std::size_t bytes = sizeof(float) * (2 * radius + 1) * (2 * radius + 1);
  float* weights = nullptr;
  CUDA_CHECK(cudaMallocAsync(&weights, bytes, stream));
  CUDA_CHECK(cudaMemcpyAsync(weights, host_weights, bytes, cudaMemcpyHostToDevice, stream));
  const decltype(&filter<0>) kernels[] = {filter<0>, filter<1>, filter<2>, filter<3>, filter<4>};
  const dim3 grid(ceil_div(width, 64), ceil_div(height, 2 * outputs));
  kernels[radius]<<<grid, dim3(64, 2), 0, stream>>>(in, out, width, height, weights);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaFreeAsync(weights, stream));
}

}  // namespace workbook
