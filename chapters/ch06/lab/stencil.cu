#include "chapters/ch06/lab/stencil.hpp"
#include "common/lab/measure/loops.cuh"

namespace ch06 {
namespace {

constexpr int block_size = 256;

// No less than any of the contracts allows, for the labs' inputs.
constexpr double tolerance = 0x1p-9;

__device__ int clamped(int index, int size) {
  return min(max(index, 0), size - 1);
}

template <typename Sum>
__device__ Sum weighted_sum(const float* in, const float* weights,
                            Window window, int x, int y) {
  Sum sum = 0;
  for (int r = -window.down; r <= window.down; ++r) {
    const int row = clamped(y + r, window.height) * window.width;
    for (int c = -window.across; c <= window.across; ++c) {
      sum += Sum{*weights++} * in[row + clamped(x + c, window.width)];
    }
  }
  return sum;
}

__global__ void mean_of_each(const float* in, float* out, int n, int radius) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = -radius; k <= radius; ++k) sum += in[clamped(i + k, n)];
  out[i] = sum / (2 * radius + 1);
}

__global__ void filter_each(const float* in, float* out, const float* weights,
                            Window window) {
  const int x = blockIdx.x * block_size + threadIdx.x;
  const int y = blockIdx.y;
  if (x >= window.width) return;
  out[y * window.width + x] = weighted_sum<float>(in, weights, window, x, y);
}

}  // namespace

void direct_mean(const float* in, float* out, int n, int radius) {
  const std::size_t blocks = workbook::ceil_div(n, block_size);
  mean_of_each<<<blocks, block_size, 0, lab::stream()>>>(in, out, n, radius);
  CUDA_CHECK(cudaGetLastError());
}

void direct_filter(const float* in, float* out, const float* weights,
                   Window window) {
  const dim3 grid(workbook::ceil_div(window.width, block_size), window.height);
  filter_each<<<grid, block_size, 0, lab::stream()>>>(in, out, weights, window);
  CUDA_CHECK(cudaGetLastError());
}

double count_wrong(const float* in, const float* out, const float* weights,
                   Window window) {
  return lab::sum_over(window.pixels(), [=] __device__(int i) {
    const auto exact = weighted_sum<double>(in, weights, window,
                                            i % window.width, i / window.width);
    return !(fabs(out[i] - exact) <= tolerance);  // a NaN is wrong too
  });
}

double count_different(const float* a, const float* b, std::size_t n) {
  return lab::sum_over(n, [=] __device__(std::size_t i) {
    return !(fabsf(a[i] - b[i]) <= tolerance);
  });
}

void reference_step(const float* from, float* to, int side) {
  lab::tabulate(to, std::size_t{1} * side * side, [=] __device__(int i) {
    const int x = i % side;
    const int y = i / side;
    if (min(x, y) == 0 || max(x, y) == side - 1) return from[i];
    return (from[i - side] + from[i + side] + from[i - 1] + from[i + 1]) / 4;
  });
}

}  // namespace ch06
