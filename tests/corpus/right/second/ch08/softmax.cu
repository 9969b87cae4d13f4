// Half a warp for a row, a block of two dimensions, and the logarithm of the sum, in base 2.
#include <cmath>

#include "chapters/ch08/contract.hpp"

namespace {

// The logarithm of 2^a + 2^b.
__device__ double log_add(double a, double b) {
  const double high = fmax(a, b);
  return high == -INFINITY ? high : high + log2f(1 + exp2f(float(fmin(a, b) - high)));
}

__global__ void by_logarithms(const float* in, float* out, int rows, int columns) {
  const long long row = blockIdx.x * 8LL + threadIdx.y;
  const int length = row < rows ? columns : 0;
  float top = -INFINITY;
  for (int c = threadIdx.x; c < length; c += 16) top = fmaxf(top, in[row * columns + c]);
  double sum = 0;
  for (int c = threadIdx.x; c < length && top > -INFINITY; c += 16)
    sum += expf(in[row * columns + c] - top);
  double total = top * M_LOG2E + log2f(float(sum));
  for (int gap = 8; gap > 0; gap /= 2)
    total = log_add(total, __shfl_down_sync(~0U, total, gap, 16));
  total = __shfl_sync(~0U, total, 0, 16);
  for (int c = threadIdx.x; c < length; c += 16)
    out[row * columns + c] = exp2f(float(in[row * columns + c] * M_LOG2E - total));
}

}  // namespace

void workbook::softmax(const float* in, float* out, int rows, int columns, cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  by_logarithms<<<(rows + 7) / 8, dim3(16, 8), 0, stream>>>(in, out, rows, columns);
}
