#include <algorithm>
#include <cmath>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"

namespace workbook {
namespace {

constexpr int threads = 128;

__device__ double total(double value) {
  __shared__ double tree[threads];
  tree[threadIdx.x] = value;
  __syncthreads();
  for (int gap = threads / 2; gap > 0; gap /= 2) {
    if (threadIdx.x < gap) tree[threadIdx.x] += tree[threadIdx.x + gap];
    __syncthreads();
  }
  const double result = tree[0];
  __syncthreads();  // the tree is used again
  return result;
}

__global__ void norm_rows(const float* in, const float* gain, const float* bias, float* out,
                          int rows, int columns, bool cached) {
  extern __shared__ __align__(16) float cache[];
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    const float* x = in + size_t(row) * columns;
    if (cached) {
      for (int c = threadIdx.x; c < columns; c += threads) cache[c] = x[c];
      x = cache;
    }
    double sum = 0, squares = 0;
    for (int c = threadIdx.x; c < columns; c += threads) sum += x[c];
    const double mean = total(sum) / columns;
    for (int c = threadIdx.x; c < columns; c += threads) squares += (x[c] - mean) * (x[c] - mean);
    const double inverse = 1.0 / sqrt(total(squares) / columns + layer_norm_epsilon);
    for (int c = threadIdx.x; c < columns; c += threads)
      out[size_t(row) * columns + c] = float((x[c] - mean) * inverse) * gain[c] + bias[c];
  }
}

}  // namespace

void layer_norm(const float* in, const float* gain, const float* bias, float* out, int rows,
                int columns, cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  const bool cached = columns <= 8192;
  norm_rows<<<std::min(rows, 65535), threads, cached ? columns * sizeof(float) : 0, stream>>>(
      in, gain, bias, out, rows, columns, cached);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
