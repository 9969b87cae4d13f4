// Exercise: multiply a vector by a matrix of 4-bit weights.
// The contract is in chapters/ch11/contract.hpp.
//
// A warp takes four rows, so each element of x is loaded and unpacked once for
// four weights. One word of weights matches one pack of x.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int warps = 4;
constexpr int warp_rows = 4;
constexpr int group_words = int4_group / pack;

// The dot product of a word's eight unscaled weights and eight halves.
__device__ float dot(std::uint32_t word, uint4 halves) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < pack; ++i) {
    const int nibble = word >> 4 * i & 0xf;
    sum += (nibble - 8) * unpack(halves, i);
  }
  return sum;
}

__global__ void multiply(const std::uint32_t* weights, const __half* scales, const __half* x,
                         float* y, int rows, int words) {
  const int lane = threadIdx.x % warp_size;
  const int top = (blockIdx.x * warps + threadIdx.x / warp_size) * warp_rows;
  if (top >= rows) return;

  float sums[warp_rows] = {};
  for (int w = lane; w < words; w += warp_size) {
    // Load first, and compute afterwards.
    const uint4 of_x = load_pack(x + w * pack);
    std::uint32_t word[warp_rows] = {};
    float scale[warp_rows] = {};
#pragma unroll
    for (int r = 0; r < warp_rows; ++r) {
      if (top + r < rows) {
        const int i = (top + r) * words + w;
        word[r] = weights[i];
        scale[r] = __half2float(scales[i / group_words]);
      }
    }
#pragma unroll
    for (int r = 0; r < warp_rows; ++r) {
      sums[r] += dot(word[r], of_x) * scale[r];
    }
  }
#pragma unroll
  for (int r = 0; r < warp_rows; ++r) {
    const float sum = warp_sum(sums[r]);
    if (lane == 0 && top + r < rows) y[top + r] = sum;
  }
}

}  // namespace

void int4_matvec(const std::uint32_t* weights, const __half* scales, const __half* x, float* y,
                 int rows, int columns, cudaStream_t stream) {
  if (rows == 0) return;
  const int blocks = ceil_div(rows, warps * warp_rows);
  multiply<<<blocks, warps * warp_size, 0, stream>>>(weights, scales, x, y, rows, columns / pack);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
