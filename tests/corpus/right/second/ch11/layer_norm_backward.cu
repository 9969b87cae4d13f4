#include <algorithm>
#include <cmath>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

__global__ void by_rows(const float* in, const float* gain, const float* dout, float* din,
                        float* partial, int rows, int columns) {
  float* dgain = partial + size_t(blockIdx.x) * 2 * columns;
  float* dbias = dgain + columns;
  for (int c = threadIdx.x; c < columns; c += blockDim.x) dgain[c] = dbias[c] = 0;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    const float* x = in + size_t(row) * columns;
    const float* dy = dout + size_t(row) * columns;
    float sum = 0, rest = 0, squares = 0, sum_g = 0, sum_gd = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += x[c];
    const float mean = block_sum(sum) / columns;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) rest += x[c] - mean;
    const float fix = block_sum(rest) / columns;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) {
      const float d = x[c] - mean - fix, g = __fmul_rn(dy[c], gain[c]);
      squares += d * d;
      sum_g += g;
      sum_gd += g * d;
    }
    const float inverse = 1.0f / sqrtf(block_sum(squares) / columns + layer_norm_epsilon);
    const float mean_g = block_sum(sum_g) / columns;
    const float mean_gn = block_sum(sum_gd) / columns * inverse;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) {
      const float n = (x[c] - mean - fix) * inverse;
      din[size_t(row) * columns + c] = (__fmul_rn(dy[c], gain[c]) - mean_g - n * mean_gn) * inverse;
      dgain[c] += dy[c] * n;
      dbias[c] += dy[c];
    }
  }
}

__global__ void finish(const float* partial, float* dgain, float* dbias, int parts, int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= columns) return;
  double g = 0, b = 0;
  for (int p = 0; p < parts; ++p) {
    g += partial[size_t(p) * 2 * columns + c];
    b += partial[size_t(p) * 2 * columns + columns + c];
  }
  dgain[c] = float(g);
  dbias[c] = float(b);
}

}  // namespace

void layer_norm_backward(const float* in, const float* gain, const float* out_gradient,
                         float* in_gradient, float* gain_gradient, float* bias_gradient, int rows,
                         int columns, void* scratch, cudaStream_t stream) {
  if (columns == 0) return;
  float* partial = static_cast<float*>(scratch);
  const int parts = std::min(rows, 1024);
  const int threads = std::min(256, (columns + 31) / 32 * 32);
  if (parts > 0)
    by_rows<<<parts, threads, 0, stream>>>(in, gain, out_gradient, in_gradient, partial, rows,
                                           columns);
  finish<<<(columns + 127) / 128, 128, 0, stream>>>(partial, gain_gradient, bias_gradient, parts,
                                                    columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
