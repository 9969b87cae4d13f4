#include <algorithm>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/stream.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
// A stream for each of the three stages, and one more to cover the gaps.
constexpr int stream_count = 4;
// Large enough to fill the card, and to make the cost of a call small.
constexpr std::size_t piece = 1 << 20;

__global__ void xorshift(std::uint32_t* values, std::size_t n, int rounds) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;  // the last block may have threads to spare
  std::uint32_t x = values[i];
  for (int round = 0; round < rounds; ++round) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  values[i] = x;
}

}  // namespace

void streamed_scramble(std::uint32_t* host_pinned, std::size_t n, int rounds) {
  if (n == 0) return;
  const DeviceBuffer<std::uint32_t> buffers(std::min(n, stream_count * piece));
  const Stream streams[stream_count];

  for (std::size_t start = 0; start < n; start += piece) {
    const std::size_t count = std::min(piece, n - start);
    const std::size_t bytes = count * sizeof(std::uint32_t);
    // A buffer belongs to one stream, so a piece has left before the next one
    // arrives.
    const std::size_t turn = start / piece % stream_count;
    const Stream& stream = streams[turn];
    std::uint32_t* buffer = buffers.data() + turn * piece;

    CUDA_CHECK(cudaMemcpyAsync(buffer, host_pinned + start, bytes,
                               cudaMemcpyHostToDevice, stream));
    xorshift<<<ceil_div(count, block_size), block_size, 0, stream>>>(
        buffer, count, rounds);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(host_pinned + start, buffer, bytes,
                               cudaMemcpyDeviceToHost, stream));
  }
  for (const Stream& stream : streams) stream.synchronize();
}

}  // namespace workbook
