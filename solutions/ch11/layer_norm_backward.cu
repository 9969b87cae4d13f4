// Let n be a normalised row, and g the gradient with respect to n, which is the
// output's gradient times the gain. Then the input's gradient is
//
//     (g - mean(g) - n * mean(g * n)) / standard deviation.
//
// The gradients of the gain and the bias are sums over all rows. Atomics would
// add them in a different order each time. Instead each block sums its own
// rows, and a second kernel adds up the blocks in a fixed order.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int max_blocks = backward_scratch_bytes(1) / (2 * sizeof(float));

// Each has a row for each block.
struct PartialSums {
  float* gain;
  float* bias;
};

// The mean of term(c) over the columns. The whole block calls it.
template <typename Term>
__device__ float row_mean(int columns, Term term) {
  float sum = 0;
  for (int c = threadIdx.x; c < columns; c += block_size) sum += term(c);
  return block_sum(sum) / columns;
}

__global__ void __launch_bounds__(block_size)
    differentiate_rows(const float* in, const float* gain,
                       const float* out_gradient, float* in_gradient,
                       PartialSums partial, int rows, int columns) {
  // A column always belongs to the same thread, so these need no barriers.
  float* gain_sums = partial.gain + blockIdx.x * columns;
  float* bias_sums = partial.bias + blockIdx.x * columns;
  for (int c = threadIdx.x; c < columns; c += block_size) {
    gain_sums[c] = bias_sums[c] = 0;
  }

  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    const float* x = in + row * columns;
    const float* dy = out_gradient + row * columns;
    float* dx = in_gradient + row * columns;

    // As in layer_norm, measuring from the first value removes a large mean.
    const float origin = x[0];
    const float mean = row_mean(columns, [&](int c) { return x[c] - origin; });
    const auto centred = [&](int c) { return x[c] - origin - mean; };
    const float variance =
        row_mean(columns, [&](int c) { return centred(c) * centred(c); });
    const float scale = rsqrtf(variance + layer_norm_epsilon);

    const auto n = [&](int c) { return centred(c) * scale; };
    const auto g = [&](int c) { return dy[c] * gain[c]; };
    const float mean_g = row_mean(columns, g);
    const float mean_gn = row_mean(columns, [&](int c) { return g(c) * n(c); });
    for (int c = threadIdx.x; c < columns; c += block_size) {
      gain_sums[c] += dy[c] * n(c);
      bias_sums[c] += dy[c];
      dx[c] = (g(c) - mean_g - n(c) * mean_gn) * scale;
    }
  }
}

__global__ void add_blocks(PartialSums partial, float* gain_gradient,
                           float* bias_gradient, int blocks, int columns) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= columns) return;
  float gain_sum = 0;
  float bias_sum = 0;
  for (int block = 0; block < blocks; ++block) {
    gain_sum += partial.gain[block * columns + c];
    bias_sum += partial.bias[block * columns + c];
  }
  gain_gradient[c] = gain_sum;
  bias_gradient[c] = bias_sum;
}

}  // namespace

void layer_norm_backward(const float* in, const float* gain,
                         const float* out_gradient, float* in_gradient,
                         float* gain_gradient, float* bias_gradient, int rows,
                         int columns, void* scratch, cudaStream_t stream) {
  if (columns == 0) return;
  const int blocks = min(rows, max_blocks);
  auto* sums = static_cast<float*>(scratch);
  const PartialSums partial{sums, sums + blocks * columns};
  if (blocks > 0) {
    differentiate_rows<<<blocks, block_size, 0, stream>>>(
        in, gain, out_gradient, in_gradient, partial, rows, columns);
  }
  add_blocks<<<ceil_div(columns, block_size), block_size, 0, stream>>>(
      partial, gain_gradient, bias_gradient, blocks, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
