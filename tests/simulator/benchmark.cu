// The benchmark's matrix-vector product on halves, which no solution has on its own.
#include <cuda_fp16.h>

#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int warps = 4;

// A warp takes a row, and a lane takes a pair of halves at a time.
__global__ void multiply_rows(const __half2* weights, const __half2* x, float* y, int rows,
                              int pairs) {
  const int row = blockIdx.x * warps + threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (row >= rows) return;
  float sum = 0;
  for (int i = lane; i < pairs; i += warp_size) {
    const float2 weight = __half22float2(weights[row * pairs + i]);
    const float2 value = __half22float2(x[i]);
    sum += weight.x * value.x + weight.y * value.y;
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

}  // namespace

void half_matvec(const __half* weights, const __half* x, float* y, int rows, int columns) {
  multiply_rows<<<ceil_div(rows, warps), warps * warp_size>>>(
      reinterpret_cast<const __half2*>(weights), reinterpret_cast<const __half2*>(x), y, rows,
      columns / 2);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
