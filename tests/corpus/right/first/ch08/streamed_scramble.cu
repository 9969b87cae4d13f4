// A stream for each stage, joined by events, and room on the device for the whole array.
#include "chapters/ch08/contract.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/event.hpp"
#include "common/cuda/stream.hpp"

__global__ void mix(unsigned* values, size_t n, int rounds) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned x = values[i];
    for (int left = rounds; left > 0; --left) {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
    }
    values[i] = x;
  }
}

void workbook::streamed_scramble(std::uint32_t* host_pinned, std::size_t n, int rounds) {
  const DeviceBuffer<unsigned> values(n);
  const Stream upload, compute, download;
  const Event done;
  constexpr size_t pieces = 16;
  for (size_t piece = 0; piece < pieces; ++piece) {
    const size_t start = n * piece / pieces;
    const size_t count = n * (piece + 1) / pieces - start;
    if (count == 0) continue;
    cudaMemcpyAsync(values.data() + start, host_pinned + start, 4 * count, cudaMemcpyDefault,
                    upload);
    done.record(upload);
    cudaStreamWaitEvent(compute, done);
    mix<<<count / 2048 + 1, 256, 0, compute>>>(values.data() + start, count, rounds);
    done.record(compute);
    cudaStreamWaitEvent(download, done);
    cudaMemcpyAsync(host_pinned + start, values.data() + start, 4 * count, cudaMemcpyDefault,
                    download);
  }
  download.synchronize();
}
