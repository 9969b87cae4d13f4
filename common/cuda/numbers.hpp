/// \file
/// Halves in pairs and in packs, and a fast exponential.
#pragma once

#include <cuda_fp16.h>

#include <cstring>

namespace workbook {

/// The halves in a *pack* of 16 bytes, the most that a thread loads at once.
inline constexpr int pack = 8;

/// The two halves in a register. The low 16 bits come first.
__device__ inline __half2 as_halves(unsigned bits) {
  __half2_raw pair;
  memcpy(&pair, &bits, sizeof pair);
  return pair;
}

/// The register that holds two halves.
__device__ inline unsigned as_bits(const __half2& pair) {
  const __half2_raw raw = pair;
  unsigned bits = 0;
  memcpy(&bits, &raw, sizeof bits);
  return bits;
}

/// Rounds two floats to halves, in one register.
__device__ inline unsigned round_pair(float first, float second) {
  return as_bits(__floats2half2_rn(first, second));
}

/// Loads a pack, from an address that is aligned to 16 bytes.
__device__ inline uint4 load_pack(const void* address) {
  return *static_cast<const uint4*>(address);
}

/// The same, for data that is used once. The caches evict it first.
__device__ inline uint4 load_pack_once(const void* address) {
  return __ldcs(static_cast<const uint4*>(address));
}

/// Half number `i` of a pack. `i` should be known at compile time.
__device__ inline float unpack(uint4 halves, int i) {
  const unsigned pairs[] = {halves.x, halves.y, halves.z, halves.w};
  const __half2 pair = as_halves(pairs[i / 2]);
  return i % 2 == 0 ? __low2float(pair) : __high2float(pair);
}

/// exp(x) is 2 to the power of `x * log2_e`.
inline constexpr float log2_e = 1.44269504f;

/// 2 to the power of `x`, in one instruction. Results below 2^-126 become 0.
__device__ inline float fast_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

}  // namespace workbook
