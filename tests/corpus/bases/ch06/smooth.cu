// A moving average. Each block loads its elements and their halo once.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

constexpr int block_size = 256;

__global__ void average(const float* in, float* out, int n, int radius) {
  __shared__ float tile[block_size + 2 * most_smooth_radius];
  const int t = threadIdx.x;
  const int first = blockIdx.x * block_size;

  // Slot s holds element first - radius + s. Clamping here means that the sum
  // below needs no special case for the ends.
  for (int s = t; s < block_size + 2 * radius; s += block_size) {
    tile[s] = in[min(max(first - radius + s, 0), n - 1)];
  }
  __syncthreads();  // a window holds slots that other threads have filled

  if (first + t >= n) return;
  const int window = 2 * radius + 1;
  float sum = 0;
  for (int k = 0; k < window; ++k) sum += tile[t + k];
  out[first + t] = sum / window;
}

void smooth(const float* in, float* out, std::size_t n, int radius,
            cudaStream_t stream) {
  if (n == 0) return;
  const std::size_t blocks = ceil_div(n, block_size);
  average<<<blocks, block_size, 0, stream>>>(in, out, n, radius);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
