// A warp keeps the start of its row in shared memory, and loads 16 bytes at a time where it may.
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/grid.hpp"

namespace {

constexpr int most_kept = 4096;

struct Running {
  float top = -INFINITY;
  float sum = 0;

  __device__ void add(float other_top, float other_sum) {
    if (other_top == -INFINITY) return;
    const float higher = fmaxf(top, other_top);
    sum = sum * expf(top - higher) + other_sum * expf(other_top - higher);
    top = higher;
  }
};

__global__ void through_shared(const float* in, float* out, int columns) {
  extern __shared__ __align__(16) float kept[];
  in += size_t{blockIdx.x} * columns;
  out += size_t{blockIdx.x} * columns;
  const int length = min(columns, most_kept);
  const int packs = workbook::misalignment(in, 16) == 0 ? length / 4 : 0;
  for (int p = threadIdx.x; p < packs; p += 32)
    reinterpret_cast<float4*>(kept)[p] = reinterpret_cast<const float4*>(in)[p];
  for (int c = 4 * packs + threadIdx.x; c < length; c += 32) kept[c] = in[c];
  __syncwarp();

  Running all;
  for (int c = threadIdx.x; c < columns; c += 32) all.add(c < length ? kept[c] : in[c], 1);
  for (int gap = 1; gap < 32; gap *= 2)
    all.add(__shfl_xor_sync(~0U, all.top, gap), __shfl_xor_sync(~0U, all.sum, gap));
  for (int c = threadIdx.x; c < columns; c += 32)
    out[c] = expf((c < length ? kept[c] : in[c]) - all.top) / all.sum;
}

}  // namespace

void workbook::fast_softmax(const float* in, float* out, int rows, int columns,
                            cudaStream_t stream) {
  if (rows == 0) return;
  through_shared<<<rows, 32, min(columns, most_kept) * sizeof(float), stream>>>(in, out, columns);
}
