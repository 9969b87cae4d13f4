// Each program in this folder checks its own results, and is right on a GPU too.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define SUCCEEDS(call) expect((call) == cudaSuccess, #call, __LINE__)

inline void expect(bool holds, const char* condition, int line) {
  if (holds) return;
  std::printf("line %d: not %s\n", line, condition);
  std::exit(3);
}

// Zeros that both sides can reach, until the program ends.
template <typename T>
T* managed(std::size_t count) {
  void* values = nullptr;
  SUCCEEDS(cudaMallocManaged(&values, count * sizeof(T)));
  SUCCEEDS(cudaMemset(values, 0, count * sizeof(T)));
  SUCCEEDS(cudaDeviceSynchronize());
  return static_cast<T*>(values);
}

// No constructor can run for a __shared__ variable.
template <typename T>
__device__ T& in_shared_memory() {
  alignas(T) __shared__ char bytes[sizeof(T)];
  return *reinterpret_cast<T*>(bytes);
}

inline void finish() {
  SUCCEEDS(cudaGetLastError());
  SUCCEEDS(cudaDeviceSynchronize());
}
