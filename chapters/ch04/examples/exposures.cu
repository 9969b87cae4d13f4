// Adds up many exposures of a faint star, pixel by pixel. The picture is too
// small to fill the card, so blockIdx.z shares out the frames.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;

constexpr int width = 30;
constexpr int height = 20;
constexpr std::size_t pixels = width * height;
constexpr int tile = 16;  // a block has a tile of tile * tile pixels
constexpr int run = 8;    // and takes this many frames at a time

__global__ void add_frames(const float* frames, std::size_t count, float* sum) {
  const unsigned row = blockIdx.y * tile + threadIdx.y;
  const unsigned column = blockIdx.x * tile + threadIdx.x;
  if (row >= height || column >= width) return;
  const unsigned pixel = row * width + column;

  // Share z takes run z, and then every gridDim.z-th run after it.
  float light = 0;
  for (std::size_t start = blockIdx.z * run; start < count;
       start += gridDim.z * run) {
    for (int f = 0; f < run; ++f) {
      if (start + f < count) light += frames[(start + f) * pixels + pixel];
    }
  }
  // The other shares add to the same pixel, at any time.
  atomicAdd(&sum[pixel], light);
}

void stack(const float* frames, std::size_t count, float* sum,
           std::size_t blocks_wanted) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float) * pixels));
  if (count == 0) return;  // a grid of no shares would be an error

  const unsigned across = ceil_div(width, tile);
  const unsigned down = ceil_div(height, tile);
  const unsigned shares =
      std::min(ceil_div(blocks_wanted, across * down), ceil_div(count, run));
  add_frames<<<dim3(across, down, shares), dim3(tile, tile)>>>(frames, count,
                                                               sum);
  CUDA_CHECK(cudaGetLastError());
}

int main() try {
  constexpr std::size_t count = 2003;
  std::vector<float> host(count * pixels);
  std::vector<float> expected(pixels);
  for (std::size_t i = 0; i < host.size(); ++i) {
    host[i] = i % 7;  // whole numbers give the same sum in any order
    expected[i % pixels] += host[i];
  }

  const DeviceBuffer<float> frames(host.size());
  const DeviceBuffer<float> sum(pixels);
  CUDA_CHECK(cudaMemcpy(frames.data(), host.data(), frames.bytes(),
                        cudaMemcpyHostToDevice));
  // First with one share, and then with enough to fill the card.
  for (const int blocks_wanted : {1, 4 * multiprocessor_count()}) {
    stack(frames.data(), count, sum.data(), blocks_wanted);
    std::vector<float> result(pixels);
    CUDA_CHECK(cudaMemcpy(result.data(), sum.data(), sum.bytes(),
                          cudaMemcpyDeviceToHost));
    std::printf("Blocks wanted: %d. The picture is %s.\n", blocks_wanted,
                result == expected ? "right" : "wrong");
    if (result != expected) return 1;
  }
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
