// Counts the primes in an array on the host. One piece of it is tested while
// the next is copied. The length of a piece may be given as an argument.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/event.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/stream.hpp"

using namespace workbook;

__global__ void tally(const int* values, std::size_t n, int* total) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int value = values[i];
  for (int factor = 2; factor * factor <= value; ++factor) {
    if (value % factor == 0) return;
  }
  if (value >= 2) atomicAdd(total, 1);
}

int count_primes(const int* pinned, std::size_t n, std::size_t piece) {
  constexpr int stream_count = 2;
  const Stream streams[stream_count];
  const DeviceBuffer<int> buffers(stream_count * piece);
  const DeviceBuffer<int> total(1);

  // Both streams add to the total, so both must wait until it is cleared.
  const Event cleared;
  CUDA_CHECK(cudaMemsetAsync(total.data(), 0, total.bytes(), streams[0]));
  cleared.record(streams[0]);
  CUDA_CHECK(cudaStreamWaitEvent(streams[1], cleared));

  for (std::size_t start = 0; start < n; start += piece) {
    const std::size_t count = std::min(piece, n - start);
    // A buffer belongs to one stream, whose order keeps its pieces apart.
    const int turn = start / piece % stream_count;
    int* buffer = buffers.data() + turn * piece;
    CUDA_CHECK(cudaMemcpyAsync(buffer, pinned + start, count * sizeof(int),
                               cudaMemcpyHostToDevice, streams[turn]));
    tally<<<ceil_div(count, 256), 256, 0, streams[turn]>>>(buffer, count,
                                                           total.data());
    CUDA_CHECK(cudaGetLastError());
  }
  for (const Stream& stream : streams) stream.synchronize();

  int answer = 0;
  CUDA_CHECK(
      cudaMemcpy(&answer, total.data(), total.bytes(), cudaMemcpyDefault));
  return answer;
}

int main(int argc, char** argv) try {
  const std::size_t piece = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 2600;
  // The numbers below 10,000, of which 1,229 are prime, fill about four pieces.
  const int repeats = 4 * piece / 10'000;
  const std::size_t n = std::size_t{10'000} * repeats;
  Handle<int*, cudaFreeHost> pinned;
  CUDA_CHECK(cudaMallocHost(pinned.address(), n * sizeof(int)));
  for (std::size_t i = 0; i < n; ++i) pinned[i] = i % 10'000;

  const int primes = count_primes(pinned, n, piece);
  std::printf("%d of the %zu values are prime\n", primes, n);
  return primes == 1229 * repeats ? 0 : 1;
} catch (const CudaError& error) {
  std::puts(error.what());
  return 2;
}
