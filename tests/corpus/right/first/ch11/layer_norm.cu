// Exercise: normalise each row of a matrix.
// The contract is in chapters/ch11/contract.hpp.
//
// A block keeps its row in shared memory, so one kernel suits every length. A
// thread reads back only what it wrote itself, which needs no barrier.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int most_kept = 8192;  // columns beyond these are read again
constexpr int batch = 8;         // the loads that a thread starts at once
constexpr int most_threads = 256;

__global__ void normalise(const float* in, const float* gain, const float* bias, float* out,
                          int columns) {
  extern __shared__ float kept[];
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  const int step = blockDim.x;

  float sum = 0;
  for (int first = threadIdx.x; first < columns; first += batch * step) {
    float loaded[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int c = first + i * step;
      loaded[i] = c < columns ? in[c] : 0;
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int c = first + i * step;
      if (c < min(columns, most_kept)) kept[c] = loaded[i];
      sum += loaded[i];
    }
  }
  const float mean = block_sum(sum) / columns;
  const auto deviation = [&](int c) { return (c < most_kept ? kept[c] : in[c]) - mean; };

  float squares = 0;
  for (int c = threadIdx.x; c < columns; c += step) {
    const float d = deviation(c);
    squares += d * d;
  }
  const float scale = rsqrtf(block_sum(squares) / columns + layer_norm_epsilon);
  for (int c = threadIdx.x; c < columns; c += step) {
    out[c] = deviation(c) * scale * gain[c] + bias[c];
  }
}

}  // namespace

void layer_norm(const float* in, const float* gain, const float* bias, float* out, int rows,
                int columns, cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  const int wanted = ceil_div(columns, batch * warp_size) * warp_size;
  const int threads = min(wanted, most_threads);
  const int bytes = min(columns, most_kept) * sizeof(float);
  normalise<<<rows, threads, bytes, stream>>>(in, gain, bias, out, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
