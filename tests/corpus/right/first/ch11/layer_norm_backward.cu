// Exercise: the gradients of a layer norm.
// The contract is in chapters/ch11/contract.hpp.
//
// A block takes a band of rows at a time. First each warp sums along one row.
// Then each thread walks down some columns of the band.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int band = 8;
constexpr int threads = band * warp_size;
constexpr int most_blocks = 1024;  // each needs two floats for each column

// What the formulas need to know about a whole row.
struct Summary {
  float pivot;    // the first value, which is subtracted from all the others
  float mean;     // of what remains
  float scale;    // 1 / sqrt(variance + epsilon)
  float mean_g;   // g is dy times the gain
  float mean_gn;  // n is the normalised value

  __device__ float deviation(float x) const { return x - pivot - mean; }
};

// A whole warp calls this.
__device__ Summary summarise(const float* x, const float* dy, const float* gain, int columns) {
  const int lane = threadIdx.x % warp_size;
  Summary row{x[0]};
  float sum = 0;
  for (int c = lane; c < columns; c += warp_size) sum += x[c] - row.pivot;
  row.mean = warp_sum(sum) / columns;

  float squares = 0;
  float sum_g = 0;
  float sum_gd = 0;
  for (int c = lane; c < columns; c += warp_size) {
    const float d = row.deviation(x[c]);
    const float g = dy[c] * gain[c];
    squares += d * d;
    sum_g += g;
    sum_gd += g * d;
  }
  row.scale = rsqrtf(warp_sum(squares) / columns + layer_norm_epsilon);
  row.mean_g = warp_sum(sum_g) / columns;
  row.mean_gn = warp_sum(sum_gd) / columns * row.scale;
  return row;
}

// A partial sum holds the gain's gradient in x, and the bias's in y.
__global__ void backward(const float* x, const float* gain, const float* dy, float* dx,
                         float2* partials, int rows, int columns) {
  __shared__ Summary summaries[band];
  const int warp = threadIdx.x / warp_size;
  const int first_top = blockIdx.x * band;
  partials += blockIdx.x * columns;

  for (int top = first_top; top < rows; top += gridDim.x * band) {
    const int height = min(band, rows - top);
    if (warp < height) {
      const int start = (top + warp) * columns;
      const Summary row = summarise(x + start, dy + start, gain, columns);
      if (threadIdx.x % warp_size == 0) summaries[warp] = row;
    }
    __syncthreads();  // every thread reads every summary

    for (int c = threadIdx.x; c < columns; c += threads) {
      float2 partial = top == first_top ? float2{0, 0} : partials[c];
      for (int r = 0; r < height; ++r) {
        const Summary& row = summaries[r];
        const int i = (top + r) * columns + c;
        const float n = row.deviation(x[i]) * row.scale;
        const float given = dy[i];
        dx[i] = (given * gain[c] - row.mean_g - n * row.mean_gn) * row.scale;
        partial.x += given * n;
        partial.y += given;
      }
      partials[c] = partial;
    }
    __syncthreads();  // the next band overwrites the summaries
  }
}

// A thread adds one column's partial sums, always in the same order.
__global__ void add_partials(const float2* partials, int count, int columns, float* gain_gradient,
                             float* bias_gradient) {
  const int c = blockIdx.x * threads + threadIdx.x;
  if (c >= columns) return;
  float2 sum{0, 0};
  for (int i = 0; i < count; ++i) {
    const float2 partial = partials[i * columns + c];
    sum.x += partial.x;
    sum.y += partial.y;
  }
  gain_gradient[c] = sum.x;
  bias_gradient[c] = sum.y;
}

}  // namespace

void layer_norm_backward(const float* in, const float* gain, const float* out_gradient,
                         float* in_gradient, float* gain_gradient, float* bias_gradient, int rows,
                         int columns, void* scratch, cudaStream_t stream) {
  if (columns == 0) return;
  auto* partials = static_cast<float2*>(scratch);
  const int blocks = min(static_cast<int>(ceil_div(rows, band)), most_blocks);
  if (blocks > 0) {
    backward<<<blocks, threads, 0, stream>>>(in, gain, out_gradient, in_gradient, partials, rows,
                                             columns);
  }
  add_partials<<<ceil_div(columns, threads), threads, 0, stream>>>(partials, blocks, columns,
                                                                   gain_gradient, bias_gradient);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
