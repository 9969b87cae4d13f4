// Each program in this folder checks its own results, and is right on a GPU too.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "common/cuda/check.hpp"

#define EXPECT(condition) expect(condition, #condition, __LINE__)

inline void expect(bool holds, const char* condition, int line) {
  if (holds) return;
  std::printf("line %d: not %s\n", line, condition);
  std::exit(3);
}

// Zeros that both sides can reach, until the program ends.
template <typename T>
T* managed(std::size_t count) {
  T* values = nullptr;
  CUDA_CHECK(cudaMallocManaged(&values, count * sizeof(T)));
  CUDA_CHECK(cudaMemset(values, 0, count * sizeof(T)));
  CUDA_CHECK(cudaDeviceSynchronize());
  return values;
}

inline void finish() {
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
}
