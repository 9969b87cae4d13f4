// Rounds of xorshift32, for the CPU and for the rival's kernel.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace ch08 {

__host__ __device__ inline std::uint32_t scrambled(std::uint32_t x, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  return x;
}

}  // namespace ch08
