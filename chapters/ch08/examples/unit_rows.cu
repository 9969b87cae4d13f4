// Scales each row of a matrix to a length of 1, in four ways.
// The number of rows may be given as an argument.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int block_size = 128;

__device__ std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// Every lane gets the answer.
__device__ float warp_total(float mine) {
  for (int gap = 16; gap > 0; gap /= 2) {
    mine += __shfl_xor_sync(0xffffffff, mine, gap);
  }
  return mine;
}

__global__ void by_thread(const float* in, float* out, int rows, int columns) {
  const std::size_t row = thread_index();
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;

  float sum = 0;
  for (int c = 0; c < columns; ++c) sum += in[c] * in[c];
  const float scale = rsqrtf(sum);
  for (int c = 0; c < columns; ++c) out[c] = in[c] * scale;
}

// Three steps, a kernel for each, as a library of arrays would do it.
__global__ void square(const float* in, float* squares, std::size_t n) {
  const std::size_t i = thread_index();
  if (i < n) squares[i] = in[i] * in[i];
}

__global__ void add_up(const float* in, float* sums, int rows, int columns) {
  const std::size_t row = thread_index() / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int c = lane; c < columns; c += 32) sum += in[row * columns + c];
  sum = warp_total(sum);
  if (lane == 0) sums[row] = sum;
}

__global__ void divide(const float* in, const float* sums, float* out,
                       std::size_t n, int columns) {
  const std::size_t i = thread_index();
  if (i < n) out[i] = in[i] * rsqrtf(sums[i / columns]);
}

__global__ void fused(const float* in, float* out, int rows, int columns) {
  const std::size_t row = thread_index() / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;  // a whole warp leaves, so no shuffle lacks a lane
  in += row * columns;
  out += row * columns;

  float sum = 0;
  for (int c = lane; c < columns; c += 32) sum += in[c] * in[c];
  const float scale = rsqrtf(warp_total(sum));
  for (int c = lane; c < columns; c += 32) out[c] = in[c] * scale;
}

// For rows of up to 32 * held columns.
template <int held>
__global__ void kept(const float* in, float* out, int rows, int columns) {
  const std::size_t row = thread_index() / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;

  float mine[held];
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int c = 32 * k + lane;
    mine[k] = c < columns ? in[c] : 0;  // a spare place must change nothing
  }
  float sum = 0;
#pragma unroll
  for (int k = 0; k < held; ++k) sum += mine[k] * mine[k];
  const float scale = rsqrtf(warp_total(sum));
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int c = 32 * k + lane;
    if (c < columns) out[c] = mine[k] * scale;
  }
}

int main(int argc, char** argv) try {
  const int rows = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 7;
  constexpr int columns = 1000;
  const std::size_t n = std::size_t{columns} * rows;
  // Each row is 3, 4, 3, 4 and so on, times a factor of its own.
  std::vector<float> host(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t factor = i / columns + 1;
    host[i] = (3 + i % 2) * factor;
  }
  const DeviceBuffer<float> input(n), output(n), squares(n), sums(rows);
  float* in = input.data();
  float* out = output.data();
  CUDA_CHECK(cudaMemcpy(in, host.data(), input.bytes(), cudaMemcpyDefault));

  int wrong = 0;
  const auto check_last_row = [&] {
    CUDA_CHECK(cudaGetLastError());
    float row[columns];
    float* last = out + n - columns;
    CUDA_CHECK(cudaMemcpy(row, last, sizeof row, cudaMemcpyDefault));
    CUDA_CHECK(cudaMemset(last, 0, sizeof row));  // for the next way
    for (int c = 0; c < columns; ++c) {
      const double right = (3 + c % 2) / std::sqrt(25.0 * columns / 2);
      if (!(std::abs(row[c] - right) < 1e-5)) ++wrong;
    }
  };

  by_thread<<<ceil_div(rows, block_size), block_size>>>(in, out, rows, columns);
  check_last_row();

  const std::size_t for_elements = ceil_div(n, block_size);
  const std::size_t for_warps = ceil_div(rows, block_size / 32);
  square<<<for_elements, block_size>>>(in, squares.data(), n);
  add_up<<<for_warps, block_size>>>(squares.data(), sums.data(), rows, columns);
  divide<<<for_elements, block_size>>>(in, sums.data(), out, n, columns);
  check_last_row();

  fused<<<for_warps, block_size>>>(in, out, rows, columns);
  check_last_row();

  kept<32><<<for_warps, block_size>>>(in, out, rows, columns);
  check_last_row();

  std::printf("%d values are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
