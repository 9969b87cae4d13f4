#include <algorithm>
#include <cmath>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

__global__ void row_dot(const std::uint32_t* weights, const __half* scales, const __half* x,
                        float* y, int columns) {
  const size_t row = blockIdx.x;
  const __half2 offset = __float2half2_rn(1032.0f);
  float sum = 0;
  for (int p = threadIdx.x; p < columns / 32; p += blockDim.x) {
    const uint4 four = load_pack_once(weights + row * (columns / 8) + p * 4);
    const __half2 scale = __half2half2(scales[row * (columns / int4_group) + p / 4]);
    const unsigned words[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
    for (int w = 0; w < 4; ++w) {
      const uint4 xs = load_pack(x + p * 32 + w * 8);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const __half2 biased = as_halves(((words[w] >> (4 * i)) & 0x000f000fu) | 0x64006400u);
        const __half2 pair = __hmul2(__hsub2(biased, offset), scale);
        sum += __low2float(pair) * unpack(xs, i) + __high2float(pair) * unpack(xs, i + 4);
      }
    }
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) y[row] = sum;
}

}  // namespace

void int4_matvec(const std::uint32_t* weights, const __half* scales, const __half* x, float* y,
                 int rows, int columns, cudaStream_t stream) {
  if (rows == 0) return;
  const int threads = columns > 2048 ? 128 : 32;
  row_dot<<<rows, threads, 0, stream>>>(weights, scales, x, y, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
