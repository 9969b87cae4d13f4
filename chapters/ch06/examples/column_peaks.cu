// Replaces each pixel of an image with the brightest of those just above and
// below it. A thread makes several outputs, and loads what they need once.
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int outputs = 8;  // of each thread, one below another

template <int radius>
__global__ void peaks(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = blockIdx.y * outputs;
  if (x >= width) return;

  float column[outputs + 2 * radius];
#pragma unroll
  for (int r = 0; r < outputs + 2 * radius; ++r) {
    const int y = min(max(top - radius + r, 0), height - 1);
    column[r] = in[y * width + x];
  }

#pragma unroll
  for (int k = 0; k < outputs; ++k) {
    float peak = column[k];
#pragma unroll
    for (int r = 1; r <= 2 * radius; ++r) peak = fmaxf(peak, column[k + r]);
    if (top + k < height) out[(top + k) * width + x] = peak;
  }
}

// The radius is 1, 2 or 3.
void column_peaks(const float* in, float* out, int width, int height,
                  int radius) {
  const dim3 grid(ceil_div(width, 128), ceil_div(height, outputs));
  if (radius == 1) peaks<1><<<grid, 128>>>(in, out, width, height);
  if (radius == 2) peaks<2><<<grid, 128>>>(in, out, width, height);
  if (radius == 3) peaks<3><<<grid, 128>>>(in, out, width, height);
  CUDA_CHECK(cudaGetLastError());
}

int main() try {
  constexpr int width = 150;
  constexpr int height = 21;
  constexpr int n = width * height;
  float image[n];
  for (int i = 0; i < n; ++i) image[i] = i;  // so the lowest row wins

  const DeviceBuffer<float> in(n);
  const DeviceBuffer<float> out(n);
  CUDA_CHECK(cudaMemcpy(in.data(), image, in.bytes(), cudaMemcpyDefault));

  int wrong = 0;
  for (int radius = 1; radius <= 3; ++radius) {
    column_peaks(in.data(), out.data(), width, height, radius);
    CUDA_CHECK(cudaMemcpy(image, out.data(), out.bytes(), cudaMemcpyDefault));
    for (int i = 0; i < n; ++i) {
      const int lowest = min(i / width + radius, height - 1);
      wrong += image[i] != lowest * width + i % width;
    }
  }
  std::printf("%d pixels are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
