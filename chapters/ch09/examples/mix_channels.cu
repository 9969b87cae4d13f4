// Mixes 16 channels of sound into 16 others, on the tensor cores. A frame has a
// value for each channel, and a warp takes 16 frames.
#include <mma.h>

#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"

using namespace workbook;
namespace wmma = nvcuda::wmma;

constexpr int channels = 16;

__global__ void mix(const __half* frames, const __half* gains, float* mixed,
                    int tiles) {
  const int tile = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (tile >= tiles) return;  // a whole warp leaves, or none of it
  const int first = tile * 16 * channels;

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;

  wmma::fill_fragment(sums, 0.0f);
  wmma::load_matrix_sync(left, frames + first, channels);
  wmma::load_matrix_sync(right, gains, channels);
  wmma::mma_sync(sums, left, right, sums);
  wmma::store_matrix_sync(mixed + first, sums, channels, wmma::mem_row_major);
}

int main() try {
  constexpr int tiles = 5;
  constexpr int n = tiles * 16 * channels;
  __half host_frames[n];
  for (int i = 0; i < n; ++i) host_frames[i] = __int2half_rn(i);
  // Each new channel is an old one plus twice the next.
  __half host_gains[channels][channels] = {};
  for (int to = 0; to < channels; ++to) {
    host_gains[to][to] = __float2half(1.0f);
    host_gains[(to + 1) % channels][to] = __float2half(2.0f);
  }

  const DeviceBuffer<__half> frames(n);
  const DeviceBuffer<__half> gains(channels * channels);
  const DeviceBuffer<float> mixed(n);
  CUDA_CHECK(cudaMemcpy(frames.data(), host_frames, frames.bytes(),
                        cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(gains.data(), host_gains, gains.bytes(),
                        cudaMemcpyHostToDevice));

  constexpr int warps = 4;
  mix<<<ceil_div(tiles, warps), warps * 32>>>(frames.data(), gains.data(),
                                              mixed.data(), tiles);
  CUDA_CHECK(cudaGetLastError());

  float host[n];
  CUDA_CHECK(
      cudaMemcpy(host, mixed.data(), sizeof host, cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    const int next = i / channels * channels + (i + 1) % channels;
    if (host[i] != static_cast<float>(i + 2 * next)) ++wrong;
  }
  std::printf("%d of %d values are wrong\n", wrong, n);
  return wrong == 0 ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
