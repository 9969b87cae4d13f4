// Finds the running maximum of a vector: warp, then block, then tile by tile.
// It uses one block, so it is right for any length, and slow for a long one.
#include <algorithm>
#include <cstdio>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"

using namespace workbook;

constexpr int block_size = 256;

// The largest value of this lane and all lower ones.
__device__ unsigned warp_records(unsigned mine) {
  for (int gap = 1; gap < 32; gap *= 2) {
    mine = max(mine, __shfl_up_sync(0xffffffff, mine, gap));
  }
  return mine;
}

// The largest value of this thread and all earlier ones in its block.
__device__ unsigned block_records(unsigned mine) {
  __shared__ unsigned of_warps[block_size / 32];
  const unsigned warp = threadIdx.x / 32;

  mine = warp_records(mine);
  if (threadIdx.x % 32 == 31) of_warps[warp] = mine;
  __syncthreads();  // each warp reads what the earlier ones wrote

  for (unsigned w = 0; w < warp; ++w) mine = max(mine, of_warps[w]);
  return mine;
}

__global__ void records(const unsigned* in, unsigned* out, std::size_t n) {
  __shared__ unsigned passed_on;
  unsigned carry = 0;  // the record of all earlier tiles
  for (std::size_t first = 0; first < n; first += block_size) {
    const std::size_t i = first + threadIdx.x;
    const unsigned record = max(carry, block_records(i < n ? in[i] : 0));
    if (i < n) out[i] = record;

    if (threadIdx.x == block_size - 1) passed_on = record;
    __syncthreads();  // the carry is ready, and of_warps is free again
    carry = passed_on;
  }
}

int main() try {
  constexpr int n = 1000;
  unsigned host[n];
  for (int i = 0; i < n; ++i) host[i] = i * 37 % 601 + i;

  const DeviceBuffer<unsigned> in(n);
  const DeviceBuffer<unsigned> out(n);
  CUDA_CHECK(cudaMemcpy(in.data(), host, sizeof host, cudaMemcpyHostToDevice));
  records<<<1, block_size>>>(in.data(), out.data(), n);
  CUDA_CHECK(cudaGetLastError());
  unsigned answer[n];
  CUDA_CHECK(
      cudaMemcpy(answer, out.data(), sizeof answer, cudaMemcpyDeviceToHost));

  unsigned record = 0;
  for (int i = 0; i < n; ++i) {
    record = std::max(record, host[i]);
    if (answer[i] != record) return 1;
  }
  std::printf("The record ends at %u\n", record);
  return 0;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
