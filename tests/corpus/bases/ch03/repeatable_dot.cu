// Rounding depends on the order of the additions, and atomics take them in
// whatever order the blocks finish. Here every addition has a fixed place.
#include "chapters/ch03/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 512;
constexpr int warps = block_size / 32;
constexpr int blocks_per_multiprocessor = 4;

// Leaves the warp's total in lane 0.
__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  return value;
}

// Stores the block's total in `*total`.
__device__ void store_block_sum(float value, float* total) {
  __shared__ float warp_sums[warps];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  // The first warp is about to read what the others have written.
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = warp_sum(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) *total = value;
}

// The first `quads` groups of four are read as float4, and the rest singly.
__global__ void sum_products(const float* a, const float* b, std::size_t n,
                             std::size_t quads, float* partial_sums) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  float sum = 0;
  for (std::size_t i = first; i < quads; i += stride) {
    const float4 p = reinterpret_cast<const float4*>(a)[i];
    const float4 q = reinterpret_cast<const float4*>(b)[i];
    sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  }
  for (std::size_t i = 4 * quads + first; i < n; i += stride) {
    sum += a[i] * b[i];
  }
  store_block_sum(sum, &partial_sums[blockIdx.x]);
}

__global__ void sum_partials(const float* partial_sums, std::size_t count,
                             float* result) {
  float sum = 0;
  for (std::size_t i = threadIdx.x; i < count; i += blockDim.x) {
    sum += partial_sums[i];
  }
  store_block_sum(sum, result);
}

}  // namespace

void repeatable_dot(const float* a, const float* b, float* result,
                    std::size_t n, void* scratch, cudaStream_t stream) {
  auto* partial_sums = static_cast<float*>(scratch);
  const bool aligned = misalignment(a, 16) == 0 && misalignment(b, 16) == 0;
  const std::size_t quads = aligned ? n / 4 : 0;
  const std::size_t resident =
      blocks_per_multiprocessor * multiprocessor_count();
  const std::size_t blocks = min(n / 4 / block_size + 1, resident);

  // The end of the first kernel is the barrier that blocks otherwise lack.
  sum_products<<<blocks, block_size, 0, stream>>>(a, b, n, quads, partial_sums);
  sum_partials<<<1, block_size, 0, stream>>>(partial_sums, blocks, result);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
