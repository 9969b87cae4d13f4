// What the sets of kernels share. Each trial is one launch. With the argument `time`, a set prints
// the name and the seconds of each; without, it launches each once, for a profiler.
#pragma once

#include <cstdio>
#include <string_view>
#include <vector>

#include "common/cuda/device_buffer.hpp"
#include "timing.cuh"

inline constexpr int n = 1 << 26;  // the length of each array

__device__ inline int thread_x() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int thread_y() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int threads_in_grid() { return gridDim.x * blockDim.x; }

class Trials {
 public:
  Trials(int argc, char** argv) : is_timed_(argc > 1 && std::string_view(argv[1]) == "time") {
    std::vector<unsigned> bits(n);
    std::vector<float> fractions(n);
    unsigned long long state = 1;
    for (int i = 0; i < n; ++i) {
      state = state * 6364136223846793005 + 1442695040888963407;
      bits[i] = state >> 32;
      fractions[i] = static_cast<float>(bits[i]) * 0x1p-32F;
    }
    CUDA_CHECK(cudaMemcpy(keys, bits.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice));
    for (float* array : {a, b, out})
      CUDA_CHECK(cudaMemcpy(array, fractions.data(), n * sizeof(float), cudaMemcpyHostToDevice));
  }

  template <typename Launch>
  void operator()(const char* name, const Launch& launch) const {
    if (!is_timed_) launch();
    std::printf("%s,%.4g\n", name, is_timed_ ? seconds_of(launch) : 0.0);
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaGetLastError());
  }

 private:
  bool is_timed_;
  workbook::DeviceBuffer<float> a_{n}, b_{n}, out_{n};
  workbook::DeviceBuffer<unsigned> keys_{n};

 public:
  float* const a = a_.data();  // from 0 to 1, as are the next two
  float* const b = b_.data();
  float* const out = out_.data();
  unsigned* const keys = keys_.data();  // random bits
};

template <typename T>
T* as(void* array) {
  return static_cast<T*>(array);
}
