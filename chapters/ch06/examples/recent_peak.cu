// Finds the highest of the last few values at each place in a series, first
// straight from global memory and then through a tile with a halo.
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int block_size = 256;
constexpr int most_back = 64;

__global__ void direct_peak(const float* in, float* out, int n, int back) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i >= n) return;
  float peak = in[i];
  for (int k = 1; k <= back; ++k) peak = fmaxf(peak, in[max(i - k, 0)]);
  out[i] = peak;
}

__global__ void tiled_peak(const float* in, float* out, int n, int back) {
  __shared__ float tile[most_back + block_size];
  const int t = threadIdx.x;
  const int first = blockIdx.x * block_size;

  // Slot s holds element first - back + s, so the halo comes first.
  for (int s = t; s < back + block_size; s += block_size) {
    tile[s] = in[min(max(first - back + s, 0), n - 1)];
  }
  __syncthreads();  // each thread reads slots that others have filled

  if (first + t >= n) return;  // only now: a spare thread helps to load
  float peak = tile[t];
  for (int k = 1; k <= back; ++k) peak = fmaxf(peak, tile[t + k]);
  out[first + t] = peak;
}

int main() try {
  constexpr int n = 1000;
  constexpr int back = 30;
  float series[n];
  for (int i = 0; i < n; ++i) series[i] = n - i;  // falls, so the oldest wins

  const DeviceBuffer<float> in(n);
  CUDA_CHECK(cudaMemcpy(in.data(), series, in.bytes(), cudaMemcpyDefault));

  int wrong = 0;
  for (const auto kernel : {direct_peak, tiled_peak}) {
    const DeviceBuffer<float> out(n);
    kernel<<<ceil_div(n, block_size), block_size>>>(in.data(), out.data(), n,
                                                    back);
    CUDA_CHECK(cudaGetLastError());
    float peaks[n];
    CUDA_CHECK(cudaMemcpy(peaks, out.data(), out.bytes(), cudaMemcpyDefault));
    for (int i = 0; i < n; ++i) wrong += peaks[i] != series[max(i - back, 0)];
  }
  std::printf("%d peaks are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
