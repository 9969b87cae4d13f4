// One pass. A warp gathers its tile in shared memory, and waits for the tile before it.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {
namespace {

constexpr unsigned tile_size = 4096;

// Each of `ends` is one more than the count up to the end of its tile, or 0 until that is known.
__global__ void gather(const float* in, float* out, unsigned* count, std::size_t n, float threshold,
                       unsigned* tickets, unsigned* ends) {
  __shared__ float kept[tile_size];
  const unsigned lane = threadIdx.x;
  const std::size_t tile = __shfl_sync(~0u, lane == 0 ? atomicAdd(tickets, 1) : 0, 0);
  unsigned size = 0;
  for (std::size_t row = tile * tile_size; row < min(n, (tile + 1) * tile_size); row += 32) {
    const float value = row + lane < n ? in[row + lane] : threshold;
    const unsigned votes = __ballot_sync(~0u, value > threshold);
    if (value > threshold) kept[size + __popc(votes << (31 - lane)) - 1] = value;
    size += __popc(votes);
  }
  unsigned start = tile == 0;
  if (lane == 0) {
    while (start == 0) start = atomicAdd(&ends[tile - 1], 0);
    atomicExch(&ends[tile], start + size);
    if (tile == gridDim.x - 1) *count = start - 1 + size;
  }
  __syncwarp();
  start = __shfl_sync(~0u, start, 0) - 1;
  for (unsigned k = lane; k < size; k += 32) out[start + k] = kept[k];
}

}  // namespace

void compact(const float* in, float* out, std::uint32_t* count, std::size_t n, float threshold,
             void* scratch, cudaStream_t stream) {
  const std::size_t tiles = n / tile_size + 1;
  auto* words = static_cast<unsigned*>(scratch);
  CUDA_CHECK(cudaMemsetAsync(words, 0, (tiles + 1) * sizeof *words, stream));
  gather<<<tiles, 32, 0, stream>>>(in, out, count, n, threshold, words, words + 1);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
