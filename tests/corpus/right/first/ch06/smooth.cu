// Blocks of one warp, with a tile that is sized at the launch, and halos that the first lanes load.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

__global__ void average(const float* in, float* out, long long n, int radius) {
  extern __shared__ float tile[];
  float* centre = tile + radius + threadIdx.x;
  const long long i = 32LL * blockIdx.x + threadIdx.x;
  *centre = in[min(i, n - 1)];
  if (threadIdx.x < radius) {
    centre[-radius] = in[min(max(i - radius, 0LL), n - 1)];
    centre[32] = in[min(i + 32, n - 1)];
  }
  __syncwarp();
  const float share = 1.0f / (2 * radius + 1);
  float mean = 0;
  for (int k = -radius; k <= radius; ++k) mean += share * centre[k];
  if (i < n) out[i] = mean;
}

void smooth(const float* in, float* out, std::size_t n, int radius, cudaStream_t stream) {
  if (n == 0) return;
  average<<<ceil_div(n, 32), 32, (32 + 2 * radius) * sizeof(float), stream>>>(in, out, n, radius);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
