#include <algorithm>
#include <cmath>

#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

template <int W>
__global__ void __launch_bounds__(128)
    decode(const __half* q, const __half* keys, const __half* values, __half* out, int length,
           int capacity, int chunk, unsigned* tickets, float* work) {
  constexpr int team_lanes = W / 8, teams = 128 / team_lanes;
  const float lowest = -1e30f;
  __shared__ float accs[teams][W], tops[teams], totals[teams];
  __shared__ bool last;
  const int tid = threadIdx.x, head = blockIdx.y, team = tid / team_lanes,
            col = tid % team_lanes * 8;
  const int begin = blockIdx.x * chunk, end = min(length, begin + chunk);
  const size_t base = size_t(head) * capacity * W + col;
  const float c = log2_e / sqrtf(float(W));
  const uint4 mine = load_pack(q + head * W + col), zeros = make_uint4(0, 0, 0, 0);
  float acc[8] = {}, top = lowest, total = 0;
  for (int j0 = begin; j0 < end; j0 += teams) {
    const int j = j0 + team;
    const bool inside = j < end;
    const uint4 key = inside ? load_pack(keys + base + size_t(j) * W) : zeros;
    const uint4 value = inside ? load_pack(values + base + size_t(j) * W) : zeros;
    float s = 0;
#pragma unroll
    for (int e = 0; e < 8; ++e) s += unpack(mine, e) * unpack(key, e);
    s = warp_sum<team_lanes>(s);
    if (!inside) s = lowest;
    const float next = fmaxf(top, s), fade = exp2f((top - next) * c);
    const float p = inside ? exp2f((s - next) * c) : 0.0f;
    top = next;
    total = total * fade + p;
#pragma unroll
    for (int e = 0; e < 8; ++e) acc[e] = acc[e] * fade + p * unpack(value, e);
  }
#pragma unroll
  for (int e = 0; e < 8; ++e) accs[team][col + e] = acc[e];
  if (col == 0) tops[team] = top, totals[team] = total;
  __syncthreads();
  float* of_head = work + size_t(head) * gridDim.x * (W + 2);
  if (tid < W) {
    float best = lowest, sum = 0, weights = 0;
    for (int t = 0; t < teams; ++t) best = fmaxf(best, tops[t]);
    for (int t = 0; t < teams; ++t) {
      const float f = exp2f((tops[t] - best) * c);
      sum += f * accs[t][tid];
      weights += f * totals[t];
    }
    float* to = of_head + blockIdx.x * (W + 2);
    to[tid] = sum;
    if (tid == 0) to[W] = best, to[W + 1] = weights;
  }
  __threadfence();
  __syncthreads();
  if (tid == 0) {
    __threadfence();
    last = atomicAdd(tickets + head, 1u) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last || tid >= W) return;
  const volatile float* from = of_head;
  float best = lowest, sum = 0, weights = 0;
  for (unsigned b = 0; b < gridDim.x; ++b) best = fmaxf(best, from[b * (W + 2) + W]);
  for (unsigned b = 0; b < gridDim.x; ++b, from += W + 2) {
    const float f = exp2f((from[W] - best) * c);
    sum += f * from[tid];
    weights += f * from[W + 1];
  }
  out[head * W + tid] = __float2half(length > 0 ? sum / weights : 0.0f);
}

}  // namespace

void decode_attention(const __half* q, const __half* keys, const __half* values, __half* out,
                      int heads, int length, int capacity, int width, void* scratch,
                      cudaStream_t stream) {
  if (heads == 0) return;
  unsigned* tickets = static_cast<unsigned*>(scratch);
  float* work = static_cast<float*>(scratch) + 64 * heads;
  CUDA_CHECK(cudaMemsetAsync(tickets, 0, heads * sizeof(unsigned), stream));
  const int chunk = std::max(256, (length + 127) / 128);
  const dim3 grid(std::max(1, (length + chunk - 1) / chunk), heads);
  if (width == 64)
    decode<64>
        <<<grid, 128, 0, stream>>>(q, keys, values, out, length, capacity, chunk, tickets, work);
  else
    decode<128>
        <<<grid, 128, 0, stream>>>(q, keys, values, out, length, capacity, chunk, tickets, work);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
