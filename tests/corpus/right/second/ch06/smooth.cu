// A capped grid walks over the tiles, and each thread slides one sum over several outputs.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

constexpr int threads = 128;
constexpr int run = 5;
constexpr int span = threads * run;

__global__ void slide(const float* in, float* out, int n, int radius) {
  __shared__ float tile[span + 2 * most_smooth_radius + 1];
  for (int first = blockIdx.x * span; first < n; first += gridDim.x * span) {
    for (int s = threadIdx.x; s <= span + 2 * radius; s += threads)
      tile[s] = in[min(max(first + s - radius, 0), n - 1)];
    __syncthreads();
    const int start = threadIdx.x * run;
    float sum = 0;
    for (int k = 0; k <= 2 * radius; ++k) sum += tile[start + k];
    for (int s = start; s < start + run && first + s < n; ++s) {
      out[first + s] = sum / (2 * radius + 1);
      sum += tile[s + 2 * radius + 1] - tile[s];
    }
    __syncthreads();
  }
}

void smooth(const float* in, float* out, std::size_t n, int radius, cudaStream_t stream) {
  const unsigned blocks = min(static_cast<int>(n / span) + 1, 8 * multiprocessor_count());
  slide<<<blocks, threads, 0, stream>>>(in, out, n, radius);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
