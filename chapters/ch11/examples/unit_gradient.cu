// The backward pass of y = x / |x|, which scales a vector to length 1. The host
// checks it with finite differences.
#include <array>
#include <cmath>
#include <cstdio>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/warp.hpp"

using namespace workbook;

constexpr int n = 64;

struct Vectors {
  std::array<float, n> x, dy, dx;
};

// dy is the gradient of the loss with respect to y, and dx with respect to x.
__global__ void backward(const float* x, const float* dy, float* dx) {
  const int i = threadIdx.x;
  const float scale = rsqrtf(block_sum(x[i] * x[i]));
  const float y = x[i] * scale;
  dx[i] = (dy[i] - y * block_sum(dy[i] * y)) * scale;
}

// A loss whose gradient with respect to y is dy, with x[moved] moved by `step`.
double loss(const Vectors& at, int moved, double step) {
  double squares = 0;
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    const double x = at.x[i] + (i == moved ? step : 0);
    squares += x * x;
    sum += x * at.dy[i];
  }
  return sum / std::sqrt(squares);
}

int main() try {
  Vectors host{};
  for (int i = 0; i < n; ++i) {
    host.x[i] = 1 + std::sin(static_cast<float>(i));
    host.dy[i] = static_cast<float>(i % 5);
  }
  const DeviceBuffer<float> all(3 * n);
  CUDA_CHECK(cudaMemcpy(all.data(), &host, sizeof host, cudaMemcpyDefault));
  backward<<<1, n>>>(all.data(), all.data() + n, all.data() + 2 * n);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(&host, all.data(), sizeof host, cudaMemcpyDefault));

  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    const double h = 1e-5;
    const double slope = (loss(host, i, h) - loss(host, i, -h)) / (2 * h);
    if (!(std::abs(host.dx[i] - slope) < 1e-5)) ++wrong;
  }
  std::printf("%d of %d gradients disagree with their slope\n", wrong, n);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
