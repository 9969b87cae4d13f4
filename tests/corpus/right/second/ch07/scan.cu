// A capped grid of single warps, each with one long range. Each adds up the earlier totals itself.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr std::size_t most_ranges = 4096;

__global__ void sum_ranges(const unsigned* in, std::size_t n, std::size_t range, unsigned* totals) {
  const std::size_t end = min(n, (blockIdx.x + 1) * range);
  unsigned sum = 0;
  for (std::size_t i = blockIdx.x * range + threadIdx.x; i < end; i += 32) sum += in[i];
  atomicAdd(&totals[blockIdx.x], sum);
}

__global__ void scan_ranges(const unsigned* in, unsigned* out, std::size_t n, std::size_t range,
                            const unsigned* totals) {
  unsigned carry = 0;
  for (unsigned k = threadIdx.x; k < blockIdx.x; k += 32) carry += totals[k];
  for (int gap = 16; gap > 0; gap /= 2) carry += __shfl_xor_sync(~0u, carry, gap);
  const std::size_t end = min(n, (blockIdx.x + 1) * range);
  for (std::size_t row = blockIdx.x * range; row < end; row += 32) {
    const std::size_t i = row + threadIdx.x;
    unsigned sum = i < end ? in[i] : 0;
    for (unsigned gap = 1; gap < 32; gap *= 2) {
      const unsigned lower = __shfl_up_sync(~0u, sum, gap);
      if (threadIdx.x >= gap) sum += lower;
    }
    if (i < end) out[i] = carry + sum;
    carry += __shfl_sync(~0u, sum, 31);
  }
}

}  // namespace

void scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n, void* scratch,
          cudaStream_t stream) {
  if (n == 0) return;
  auto* totals = static_cast<unsigned*>(scratch);
  const std::size_t range = 1024 * ceil_div(n, 1024 * most_ranges);
  const std::size_t ranges = ceil_div(n, range);
  CUDA_CHECK(cudaMemsetAsync(totals, 0, ranges * sizeof *totals, stream));
  sum_ranges<<<ranges, 32, 0, stream>>>(in, n, range, totals);
  scan_ranges<<<ranges, 32, 0, stream>>>(in, out, n, range, totals);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
