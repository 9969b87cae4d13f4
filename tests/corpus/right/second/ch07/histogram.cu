// A table for each warp, words of four bytes, and a second kernel in place of global atomics.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int warps = 4;
constexpr int most_blocks = 512;

__device__ std::uint32_t tables[most_blocks][256];

__global__ void count_words(const std::uint8_t* values, std::size_t n) {
  __shared__ unsigned counts[warps][256];
  unsigned* own = counts[threadIdx.y];
  for (int bin = threadIdx.x; bin < 256; bin += 32) own[bin] = 0;
  __syncwarp();
  const std::size_t first = (blockIdx.x * warps + threadIdx.y) * 32 + threadIdx.x;
  const std::size_t stride = gridDim.x * warps * 32;
  const std::size_t words = misalignment(values, 4) == 0 ? n / 4 : 0;
  for (std::size_t i = first; i < words; i += stride) {
    const uchar4 word = reinterpret_cast<const uchar4*>(values)[i];
    const unsigned bytes[] = {word.x, word.y, word.z, word.w};
    for (const unsigned byte : bytes) atomicInc(&own[byte], ~0u);
  }
  for (std::size_t i = 4 * words + first; i < n; i += stride) atomicAdd(&own[values[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.y * 32 + threadIdx.x; bin < 256; bin += warps * 32) {
    unsigned total = 0;
    for (const auto& table : counts) total += table[bin];
    tables[blockIdx.x][bin] = total;
  }
}

__global__ void merge(std::uint32_t* bins, int blocks) {
  std::uint32_t total = 0;
  for (int block = 0; block < blocks; ++block) total += tables[block][threadIdx.x];
  bins[threadIdx.x] = total;
}

}  // namespace

void histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
               cudaStream_t stream) {
  const int blocks = min(ceil_div(n, 4096), std::size_t{most_blocks});
  if (blocks > 0) count_words<<<blocks, dim3(32, warps), 0, stream>>>(values, n);
  merge<<<1, 256, 0, stream>>>(bins, blocks);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
