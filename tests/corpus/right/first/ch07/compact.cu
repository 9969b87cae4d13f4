// Each thread takes a range of its own, one thread scans their counts, and a copy sets the count.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr std::size_t most_ranges = 8192;

template <bool stores>
__global__ void walk(const float* in, float* out, std::size_t n, float threshold, std::size_t range,
                     unsigned* starts) {
  const std::size_t own = blockIdx.x * blockDim.x + threadIdx.x;
  if (own * range >= n) return;
  unsigned next = stores ? starts[own] : 0;
  for (std::size_t i = own * range; i < min(n, (own + 1) * range); ++i) {
    if (in[i] <= threshold) continue;
    if (stores) out[next] = in[i];
    ++next;
  }
  if (!stores) starts[own] = next;
}

__global__ void scan_alone(unsigned* starts, std::size_t ranges) {
  unsigned sum = 0;
  for (std::size_t k = 0; k < ranges; ++k) {
    const unsigned own = starts[k];
    starts[k] = sum;
    sum += own;
  }
  starts[ranges] = sum;
}

}  // namespace

void compact(const float* in, float* out, std::uint32_t* count, std::size_t n, float threshold,
             void*, cudaStream_t stream) {
  const std::size_t range = n / most_ranges + 8;
  const std::size_t ranges = ceil_div(n, range);
  unsigned* starts = nullptr;
  CUDA_CHECK(cudaMallocAsync(&starts, (ranges + 1) * sizeof *starts, stream));
  walk<false><<<ranges / 64 + 1, 64, 0, stream>>>(in, out, n, threshold, range, starts);
  scan_alone<<<1, 1, 0, stream>>>(starts, ranges);
  walk<true><<<ranges / 64 + 1, 64, 0, stream>>>(in, out, n, threshold, range, starts);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(
      cudaMemcpyAsync(count, starts + ranges, sizeof *count, cudaMemcpyDeviceToDevice, stream));
  CUDA_CHECK(cudaFreeAsync(starts, stream));
}

}  // namespace workbook
