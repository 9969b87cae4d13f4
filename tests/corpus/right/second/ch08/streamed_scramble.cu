// Only two halves, on blocking streams, queued a stage at a time.
#include "chapters/ch08/contract.hpp"

__global__ void mix(unsigned* values, size_t n, int rounds) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned x = values[i];
    for (int left = rounds; left > 0; --left) {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
    }
    values[i] = x;
  }
}

void workbook::streamed_scramble(std::uint32_t* host_pinned, std::size_t n, int rounds) {
  if (n == 0) return;
  const size_t counts[] = {n / 2, n - n / 2};
  unsigned* const hosts[] = {host_pinned, host_pinned + n / 2};
  cudaStream_t streams[2];
  unsigned* halves[2];
  for (int h = 0; h < 2; ++h) {
    cudaStreamCreate(&streams[h]);
    cudaMallocAsync(&halves[h], 4 * counts[1], streams[h]);
    cudaMemcpyAsync(halves[h], hosts[h], 4 * counts[h], cudaMemcpyHostToDevice, streams[h]);
  }
  for (int h = 0; h < 2; ++h)
    mix<<<counts[h] / 1024 + 1, 128, 0, streams[h]>>>(halves[h], counts[h], rounds);
  for (int h = 0; h < 2; ++h) {
    cudaMemcpyAsync(hosts[h], halves[h], 4 * counts[h], cudaMemcpyDeviceToHost, streams[h]);
    cudaFreeAsync(halves[h], streams[h]);
    cudaStreamDestroy(streams[h]);
  }
  cudaDeviceSynchronize();
}
