#include <algorithm>
#include <cmath>

#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

template <int W>
__device__ int at(int row, int chunk) {
  return row * (W / 8) + (chunk ^ (row & 7));
}

template <int W>
__global__ void __launch_bounds__(128) flash(const __half* q, const __half* k, const __half* v,
                                             __half* out, int length, int tiles, bool causal) {
  __shared__ uint4 ks[64 * W / 8], vs[64 * W / 8];
  const size_t base = size_t(blockIdx.x / tiles) * length * W;
  q += base, k += base, v += base, out += base;
  const int lane = threadIdx.x % 32, q0 = blockIdx.x % tiles * 64,
            row0 = q0 + threadIdx.x / 32 * 16;
  auto query = [&](int row, int column) {
    return row < length ? *reinterpret_cast<const unsigned*>(q + row * W + column) : 0u;
  };
  uint4 qf[W / 16];
#pragma unroll
  for (int d = 0; d < W / 16; ++d) {
    const int r = row0 + lane / 4, col = d * 16 + lane % 4 * 2;
    qf[d] = make_uint4(query(r, col), query(r + 8, col), query(r, col + 8), query(r + 8, col + 8));
  }
  const float c = log2_e / sqrtf(float(W));
  float o[W / 8][4] = {}, top[2] = {-INFINITY, -INFINITY}, total[2] = {};
  const int end = causal ? min(length, q0 + 64) : length;
  for (int k0 = 0; k0 < end; k0 += 64) {
    for (int i = threadIdx.x; i < 64 * W / 8; i += 128) {
      const int r = i / (W / 8), chunk = i % (W / 8);
      const bool inside = k0 + r < length;
      const int from = inside ? (k0 + r) * W + chunk * 8 : 0;
      copy_async(&ks[at<W>(r, chunk)], k + from, inside);
      copy_async(&vs[at<W>(r, chunk)], v + from, inside);
    }
    commit_copies();
    wait_for_copies<0>();
    __syncthreads();
    float s[8][4] = {};
#pragma unroll
    for (int d = 0; d < W / 16; ++d)
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        const uint4 f =
            load_matrices(&ks[at<W>(j * 16 + lane / 16 * 8 + lane % 8, d * 2 + lane / 8 % 2)]);
        mma(s[2 * j], qf[d], make_uint2(f.x, f.y));
        mma(s[2 * j + 1], qf[d], make_uint2(f.z, f.w));
      }
    float next[2] = {top[0], top[1]}, fade[2];
#pragma unroll
    for (int j = 0; j < 8; ++j)
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        const int key = k0 + j * 8 + column_of_sum(e);
        if (key >= length || (causal && key > row0 + row_of_sum(e))) s[j][e] = -INFINITY;
        next[e / 2] = fmaxf(next[e / 2], s[j][e]);
      }
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      next[h] = warp_max<4>(next[h]);
      fade[h] = fast_exp2((top[h] - next[h]) * c);
      top[h] = next[h];
      total[h] *= fade[h];
    }
#pragma unroll
    for (int d = 0; d < W / 8; ++d)
#pragma unroll
      for (int e = 0; e < 4; ++e) o[d][e] *= fade[e / 2];
#pragma unroll
    for (int j = 0; j < 8; ++j)
#pragma unroll
      for (int e = 0; e < 4; ++e) {
        s[j][e] = __half2float(__float2half(fast_exp2((s[j][e] - top[e / 2]) * c)));
        total[e / 2] += s[j][e];
      }
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const uint4 p = round_sums(s[2 * j], s[2 * j + 1]);
#pragma unroll
      for (int d = 0; d < W / 16; ++d) {
        const uint4 f = load_transposed_matrices(&vs[at<W>(j * 16 + lane % 16, d * 2 + lane / 16)]);
        mma(o[2 * d], p, make_uint2(f.x, f.y));
        mma(o[2 * d + 1], p, make_uint2(f.z, f.w));
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const float sum = warp_sum<4>(total[h]);
    const int row = row0 + row_of_sum(2 * h);
#pragma unroll
    for (int d = 0; d < W / 8; ++d)
      if (row < length)
        *reinterpret_cast<unsigned*>(out + row * W + d * 8 + column_of_sum(0)) =
            round_pair(o[d][2 * h] / sum, o[d][2 * h + 1] / sum);
  }
}

}  // namespace

void fast_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads,
                    int length, int width, bool causal, cudaStream_t stream) {
  if (heads == 0 || length == 0) return;
  const int tiles = (length + 63) / 64;
  if (width == 64)
    flash<64><<<heads * tiles, 128, 0, stream>>>(q, k, v, out, length, tiles, causal);
  else
    flash<128><<<heads * tiles, 128, 0, stream>>>(q, k, v, out, length, tiles, causal);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
