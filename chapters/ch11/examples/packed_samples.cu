// A recording is stored with one byte for each sample, and one scale for each
// group of 64 samples. This adds up its energy without unpacking it to memory.
#include <cmath>
#include <cstdio>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "common/cuda/warp.hpp"

using namespace workbook;

constexpr int group = 64;
constexpr int n = 4096;

// A sample's value is (byte - 128) * scale.
__global__ void add_energy(const unsigned* words, const float* scales,
                           float* energy) {
  float total = 0;
  for (int first = threadIdx.x * 4; first < n; first += blockDim.x * 4) {
    const unsigned word = words[first / 4];
    float squares = 0;
    for (int i = 0; i < 4; ++i) {
      const int byte = word >> 8 * i & 0xff;  // signed, so it can go below 0
      squares += (byte - 128) * (byte - 128);
    }
    const float scale = scales[first / group];
    total += squares * scale * scale;
  }
  total = block_sum(total);
  if (threadIdx.x == 0) *energy = total;
}

int main() try {
  // The sound fades, so one scale for all of it would lose the quiet end.
  const auto sound = [](int i) {
    return std::sin(i / 3.0) * std::exp(-i / 500.0);
  };
  std::vector<unsigned char> bytes(n);
  std::vector<float> host_scales(n / group);
  double exact = 0;
  for (int first = 0; first < n; first += group) {
    double largest = 0;
    for (int i = first; i < first + group; ++i) {
      largest = std::fmax(largest, std::abs(sound(i)));
      exact += sound(i) * sound(i);
    }
    const double scale = largest / 127;
    host_scales[first / group] = static_cast<float>(scale);
    for (int i = first; i < first + group; ++i) {
      bytes[i] =
          static_cast<unsigned char>(std::lround(sound(i) / scale) + 128);
    }
  }

  const DeviceBuffer<unsigned> words(n / 4);
  const DeviceBuffer<float> scales(n / group);
  const DeviceBuffer<float> energy(1);
  CUDA_CHECK(cudaMemcpy(words.data(), bytes.data(), n, cudaMemcpyDefault));
  CUDA_CHECK(cudaMemcpy(scales.data(), host_scales.data(), scales.bytes(),
                        cudaMemcpyDefault));
  add_energy<<<1, 128>>>(words.data(), scales.data(), energy.data());
  CUDA_CHECK(cudaGetLastError());
  float found = 0;
  CUDA_CHECK(
      cudaMemcpy(&found, energy.data(), sizeof found, cudaMemcpyDefault));
  std::printf("energy: %.2f packed, and %.2f exact\n", found, exact);
  return std::abs(found / exact - 1) < 0.01 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
