// With so few variables the whole triangle fits in one thread's registers, and
// the job is a reduction: chapter 3's, for up to 36 sums at once.
#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int warps = block_size / 32;
constexpr int blocks_per_multiprocessor = 4;

// Leaves the warp's total in lane 0.
__device__ float warp_sum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  return value;
}

// An array stays in registers only if its indices are known when compiling.
// That is why `variables` is a template parameter.
template <int variables>
__global__ void __launch_bounds__(block_size, blocks_per_multiprocessor)
    triangle(const float* x, float* gram, std::size_t cases) {
  // Memory runs at full speed only with many loads under way, so a thread
  // fetches several cases before it uses any.
  constexpr int batch = 16 / variables;
  const std::size_t first =
      std::size_t{blockIdx.x} * batch * block_size + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * batch * block_size;

  float sums[variables][variables] = {};
  for (std::size_t start = first; start < cases; start += stride) {
    float values[batch][variables];
    for (std::size_t k = 0; k < batch; ++k) {
      const std::size_t c = start + k * block_size;
      for (int v = 0; v < variables; ++v) {
        values[k][v] = c < cases ? x[v * cases + c] : 0;
      }
    }
    for (const auto& value : values) {
      for (int i = 0; i < variables; ++i) {
        for (int j = 0; j <= i; ++j) sums[i][j] += value[i] * value[j];
      }
    }
  }

  __shared__ float warp_sums[warps][variables][variables];
#pragma unroll
  for (int i = 0; i < variables; ++i) {
#pragma unroll
    for (int j = 0; j <= i; ++j) {
      const float sum = warp_sum(sums[i][j]);
      if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32][i][j] = sum;
    }
  }
  // Now one thread for each entry reads what every warp has written.
  __syncthreads();
  if (threadIdx.x >= variables * variables) return;
  const unsigned row = threadIdx.x / variables;
  const unsigned column = threadIdx.x % variables;
  float total = 0;
  for (const auto& warp : warp_sums) {
    total += warp[max(row, column)][min(row, column)];
  }
  atomicAdd(&gram[threadIdx.x], total);
}

template <int variables>
void launch(const float* x, float* gram, std::size_t cases,
            cudaStream_t stream) {
  const std::size_t resident =
      blocks_per_multiprocessor * multiprocessor_count();
  const std::size_t blocks = min(cases / block_size / 8 + 1, resident);
  triangle<variables><<<blocks, block_size, 0, stream>>>(x, gram, cases);
}

}  // namespace

void tall_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  const std::size_t bytes = sizeof(float) * variables * variables;
  CUDA_CHECK(cudaMemsetAsync(gram, 0, bytes, stream));
  if (variables == 1) launch<1>(x, gram, cases, stream);
  if (variables == 2) launch<2>(x, gram, cases, stream);
  if (variables == 3) launch<3>(x, gram, cases, stream);
  if (variables == 4) launch<4>(x, gram, cases, stream);
  if (variables == 5) launch<5>(x, gram, cases, stream);
  if (variables == 6) launch<6>(x, gram, cases, stream);
  if (variables == 7) launch<7>(x, gram, cases, stream);
  if (variables == 8) launch<8>(x, gram, cases, stream);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
