/// \file
/// Sums and maxima over the lanes of a warp, and over a block.
#pragma once

#include <cuda_runtime.h>

namespace workbook {

/// The lanes of a warp.
inline constexpr int warp_size = 32;

/// The mask of a whole warp.
inline constexpr unsigned all_lanes = 0xffffffff;

/// The sum of `value` over each team of `lanes` neighbouring lanes. A whole
/// warp calls it, and every lane gets the result of its team.
template <int lanes = warp_size>
__device__ float warp_sum(float value) {
#pragma unroll
  for (int gap = lanes / 2; gap > 0; gap /= 2) {
    value += __shfl_xor_sync(all_lanes, value, gap);
  }
  return value;
}

/// The same for the maximum.
template <int lanes = warp_size>
__device__ float warp_max(float value) {
#pragma unroll
  for (int gap = lanes / 2; gap > 0; gap /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, gap));
  }
  return value;
}

/// The sum of `value` over a one-dimensional block of whole warps. Every thread
/// calls it, and gets the same bits.
__device__ inline float block_sum(float value) {
  __shared__ float warp_sums[warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  value = warp_sum(value);
  if (lane == 0) warp_sums[threadIdx.x / warp_size] = value;
  __syncthreads();  // each warp reads what all the others wrote
  value = lane < blockDim.x / warp_size ? warp_sums[lane] : 0;
  __syncthreads();  // the next call overwrites the sums
  return warp_sum(value);
}

}  // namespace workbook
