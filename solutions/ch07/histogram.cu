#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr int block_size = 1024;
constexpr int blocks_per_multiprocessor = 2;
constexpr int bin_count = 256;
constexpr int copies = 32;

__global__ void __launch_bounds__(block_size)
    count_bytes(const std::uint8_t* values, std::uint32_t* bins,
                std::size_t n) {
  // Each lane counts in its own column, which lies in its own bank. So the
  // lanes of a warp never wait for each other, whatever the values are.
  __shared__ std::uint32_t counts[bin_count][copies];
  const int lane = threadIdx.x % copies;
  for (int bin = threadIdx.x / copies; bin < bin_count;
       bin += block_size / copies) {
    counts[bin][lane] = 0;
  }
  __syncthreads();  // every count is cleared before any is added to

  // Other warps have the same lane, so this still has to be atomic.
  const auto add = [&](unsigned value) { atomicAdd(&counts[value][lane], 1); };

  // The values are a head, then aligned packs of 16, and then a tail.
  const std::size_t head = min(n, (16 - misalignment(values, 16)) % 16);
  const std::size_t packs = (n - head) / 16;
  const std::size_t tail = head + 16 * packs;
  const std::size_t first = std::size_t{blockIdx.x} * block_size + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * block_size;
  for (std::size_t i = first; i < packs; i += stride) {
    const uint4 pack = reinterpret_cast<const uint4*>(values + head)[i];
    const unsigned words[] = {pack.x, pack.y, pack.z, pack.w};
    for (const unsigned word : words) {
      for (int shift = 0; shift < 32; shift += 8) add((word >> shift) & 0xff);
    }
  }
  if (first < head) add(values[first]);
  if (tail + first < n) add(values[tail + first]);
  __syncthreads();  // all counting is over before the columns are summed

  const int bin = threadIdx.x;
  if (bin >= bin_count) return;
  // Each lane starts at its own column, to stay out of the others' banks.
  std::uint32_t total = 0;
  for (int k = 0; k < copies; ++k) total += counts[bin][(lane + k) % copies];
  if (total > 0) atomicAdd(&bins[bin], total);
}

}  // namespace

void histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
               cudaStream_t stream) {
  CUDA_CHECK(cudaMemsetAsync(bins, 0, bin_count * sizeof *bins, stream));
  if (n == 0) return;

  // No more blocks than the card runs at once: each clears and sums 32 KB.
  const std::size_t resident =
      blocks_per_multiprocessor * multiprocessor_count();
  const std::size_t blocks = min(ceil_div(n, 16 * block_size), resident);
  count_bytes<<<blocks, block_size, 0, stream>>>(values, bins, n);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
