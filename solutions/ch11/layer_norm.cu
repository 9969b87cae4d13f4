// A block keeps a row in registers. It can then find the mean first and the
// variance afterwards, which is the accurate way, and still read the row once.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

// A thread holds the columns threadIdx.x, threadIdx.x + block_size and so on.
template <int block_size, int held>
__global__ void __launch_bounds__(block_size)
    normalise(const float* __restrict__ in, const float* __restrict__ gain,
              const float* __restrict__ bias, float* __restrict__ out,
              int columns) {
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  const auto column = [](int i) -> int { return threadIdx.x + i * block_size; };

  // Moving a whole row changes nothing. So we measure from its first value, and
  // a large mean is gone before any sum can round the small differences away.
  const float origin = in[0];
  float values[held];
#pragma unroll
  for (int i = 0; i < held; ++i) {
    values[i] = column(i) < columns ? in[column(i)] : origin;
  }

  float sum = 0;
#pragma unroll
  for (int i = 0; i < held; ++i) {
    values[i] -= origin;
    sum += values[i];
  }
  const float mean = block_sum(sum) / columns;

  float squares = 0;
#pragma unroll
  for (int i = 0; i < held; ++i) {
    values[i] -= mean;
    if (column(i) < columns) squares += values[i] * values[i];
  }
  const float scale = rsqrtf(block_sum(squares) / columns + layer_norm_epsilon);

#pragma unroll
  for (int i = 0; i < held; ++i) {
    const int c = column(i);
    if (c < columns) out[c] = values[i] * scale * gain[c] + bias[c];
  }
}

template <int block_size, int held>
struct Shape {};

}  // namespace

void layer_norm(const float* in, const float* gain, const float* bias,
                float* out, int rows, int columns, cudaStream_t stream) {
  if (rows == 0 || columns == 0) return;
  const auto launch = [&]<int block_size, int held>(Shape<block_size, held>) {
    normalise<block_size, held>
        <<<rows, block_size, 0, stream>>>(in, gain, bias, out, columns);
    CUDA_CHECK(cudaGetLastError());
  };
  if (columns <= 256) return launch(Shape<32, 8>{});
  if (columns <= 512) return launch(Shape<64, 8>{});
  if (columns <= 1024) return launch(Shape<128, 8>{});
  if (columns <= 2048) return launch(Shape<128, 16>{});
  if (columns <= 4096) return launch(Shape<256, 16>{});
  if (columns <= 8192) return launch(Shape<512, 16>{});
  if (columns <= 16'384) return launch(Shape<512, 32>{});
  launch(Shape<1024, 32>{});
}

}  // namespace workbook
