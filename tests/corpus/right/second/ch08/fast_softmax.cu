// A long row is split among blocks, which pass their summaries to a second launch.
#include <cfloat>
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"

namespace {

constexpr int part_size = 4096;

enum class Job { both, summarise, finish };

__device__ float2 joined(float2 a, float2 b) {
  const float top = fmaxf(a.x, b.x);
  return {top, a.y * __expf(a.x - top) + b.y * __expf(b.x - top)};
}

// A warp takes part blockIdx.y of row blockIdx.x.
__global__ void by_parts(Job job, const float* in, float* out, int columns, float2* summaries) {
  __shared__ float kept[part_size];
  const size_t row = blockIdx.x;
  const size_t start = row * columns + blockIdx.y * part_size;
  const int length = min(part_size, columns - int(blockIdx.y) * part_size);
  float2 all{-FLT_MAX, 0};
  for (int c = threadIdx.x; c < length; c += 32) {
    kept[c] = in[start + c];
    if (job != Job::finish) all = joined(all, {kept[c], 1});
  }
  for (unsigned part = threadIdx.x; job == Job::finish && part < gridDim.y; part += 32)
    all = joined(all, summaries[row * gridDim.y + part]);
  for (int gap = 16; gap > 0; gap /= 2)
    all = joined(all, {__shfl_xor_sync(~0U, all.x, gap), __shfl_xor_sync(~0U, all.y, gap)});
  if (job == Job::summarise) {
    if (threadIdx.x == 0) summaries[row * gridDim.y + blockIdx.y] = all;
    return;
  }
  for (int c = threadIdx.x; c < length; c += 32) out[start + c] = __expf(kept[c] - all.x) / all.y;
}

}  // namespace

void workbook::fast_softmax(const float* in, float* out, int rows, int columns,
                            cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  const dim3 grid(rows, (columns + part_size - 1) / part_size);
  if (grid.y == 1) {
    by_parts<<<grid, 32, 0, stream>>>(Job::both, in, out, columns, nullptr);
    return;
  }
  float2* summaries = nullptr;
  CUDA_CHECK(cudaMallocAsync(&summaries, sizeof(float2) * grid.x * grid.y, stream));
  for (const Job job : {Job::summarise, Job::finish})
    by_parts<<<grid, 32, 0, stream>>>(job, in, out, columns, summaries);
  CUDA_CHECK(cudaFreeAsync(summaries, stream));
}
