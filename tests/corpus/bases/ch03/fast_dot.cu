#include "chapters/ch03/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 512;
constexpr int warps = block_size / 32;
constexpr int blocks_per_multiprocessor = 4;
constexpr unsigned all_lanes = 0xffffffff;

// The alignment is what lets nvcc load a whole pack with one instruction.
template <typename T, int width>
struct alignas(width * sizeof(T)) Pack {
  T values[width];
};

// Leaves the warp's total in lane 0.
template <typename T>
__device__ T warp_sum(T value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

// Leaves the block's total in thread 0.
template <typename T>
__device__ T block_sum(T value) {
  __shared__ T warp_sums[warps];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  // The first warp is about to read what the others have written.
  __syncthreads();
  if (threadIdx.x >= 32) return 0;
  return warp_sum(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0);
}

template <typename T, int width>
__global__ void dot(const T* a, const T* b, T* result, std::size_t n) {
  using P = Pack<T, width>;
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  const std::size_t packs = n / width;

  T sum = 0;
  for (std::size_t i = first; i < packs; i += stride) {
    const P left = reinterpret_cast<const P*>(a)[i];
    const P right = reinterpret_cast<const P*>(b)[i];
    for (int k = 0; k < width; ++k) sum += left.values[k] * right.values[k];
  }
  // The first threads also take the few elements after the last whole pack.
  const std::size_t tail = packs * width + first;
  if (tail < n) sum += a[tail] * b[tail];

  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

template <typename T>
void launch(const T* a, const T* b, T* result, std::size_t n,
            cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(T), stream));
  if (n == 0) return;

  // No more blocks than the card runs at once: each pays for a reduction.
  constexpr int width = 16 / sizeof(T);
  const std::size_t resident =
      blocks_per_multiprocessor * multiprocessor_count();
  const std::size_t blocks =
      min(ceil_div(ceil_div(n, width), block_size), resident);
  if (misalignment(a, 16) == 0 && misalignment(b, 16) == 0) {
    dot<T, width><<<blocks, block_size, 0, stream>>>(a, b, result, n);
  } else {
    dot<T, 1><<<blocks, block_size, 0, stream>>>(a, b, result, n);
  }
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace

void fast_dot(const float* a, const float* b, float* result, std::size_t n,
              void* /*scratch*/, cudaStream_t stream) {
  launch(a, b, result, n, stream);
}

void fast_dot(const double* a, const double* b, double* result, std::size_t n,
              void* /*scratch*/, cudaStream_t stream) {
  launch(a, b, result, n, stream);
}

}  // namespace workbook
