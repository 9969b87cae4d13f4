// What the hints lead to: short rows in registers, and long ones in two passes.
#include <cfloat>
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;

// Over a warp or a block. Every thread gets the answer.
template <int team, bool is_max>
__device__ float reduce(float mine) {
  for (int gap = 16; gap > 0; gap /= 2) {
    const float other = __shfl_xor_sync(0xffffffff, mine, gap);
    mine = is_max ? fmaxf(mine, other) : mine + other;
  }
  if constexpr (team > 32) {
    __shared__ float of_warps[team / 32];
    if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = mine;
    __syncthreads();
    mine = of_warps[0];
    for (int warp = 1; warp < team / 32; ++warp) {
      mine = is_max ? fmaxf(mine, of_warps[warp]) : mine + of_warps[warp];
    }
  }
  return mine;
}

template <int team, int held>
__global__ void short_rows(const float* in, float* out, int rows, int columns) {
  const std::size_t row =
      (std::size_t{blockIdx.x} * block_size + threadIdx.x) / team;
  const int member = threadIdx.x % team;
  if (row >= rows) return;
  in += row * columns;
  out += row * columns;

  float mine[held];
  float largest = -INFINITY;
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int c = k * team + member;
    mine[k] = c < columns ? in[c] : -INFINITY;
    largest = fmaxf(largest, mine[k]);
  }
  largest = reduce<team, true>(largest);
  float sum = 0;
#pragma unroll
  for (float& x : mine) sum += x = __expf(x - largest);
  const float scale = 1 / reduce<team, false>(sum);
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const int c = k * team + member;
    if (c < columns) out[c] = mine[k] * scale;
  }
}

__global__ void long_rows(const float* in, float* out, int columns) {
  in += std::size_t{blockIdx.x} * columns;
  out += std::size_t{blockIdx.x} * columns;

  float so_far = -FLT_MAX;
  float sum = 0;
  for (int c = threadIdx.x; c < columns; c += block_size) {
    const float x = in[c];
    const float next = fmaxf(so_far, x);
    sum = sum * __expf(so_far - next) + __expf(x - next);
    so_far = next;
  }
  const float largest = reduce<block_size, true>(so_far);
  const float scale =
      1 / reduce<block_size, false>(sum * __expf(so_far - largest));
  for (int c = threadIdx.x; c < columns; c += block_size)
    out[c] = __expf(in[c] - largest) * scale;
}

}  // namespace

void fast_softmax(const float* in, float* out, int rows, int columns,
                  cudaStream_t stream) {
  if (rows == 0) return;
  const std::size_t for_warps = ceil_div(rows, block_size / 32);
  if (columns <= 32) {
    short_rows<32, 1>
        <<<for_warps, block_size, 0, stream>>>(in, out, rows, columns);
  } else if (columns <= 1024) {
    short_rows<32, 32>
        <<<for_warps, block_size, 0, stream>>>(in, out, rows, columns);
  } else if (columns <= 4096) {
    short_rows<block_size, 16>
        <<<rows, block_size, 0, stream>>>(in, out, rows, columns);
  } else {
    long_rows<<<rows, block_size, 0, stream>>>(in, out, columns);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
