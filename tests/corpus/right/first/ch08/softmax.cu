// A capped grid of blocks, trees in shared memory, and the powers kept in out.
#include "chapters/ch08/contract.hpp"

namespace {

constexpr int threads = 64;

__device__ float tree(float mine, bool is_max) {
  __shared__ float slots[threads];
  const int t = threadIdx.x;
  __syncthreads();
  slots[t] = mine;
  for (int half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) slots[t] = is_max ? fmaxf(slots[t], slots[t + half]) : slots[t] + slots[t + half];
  }
  __syncthreads();
  return slots[0];
}

__global__ void by_blocks(const float* in, float* out, size_t rows, size_t columns) {
  for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    const size_t first = row * columns + threadIdx.x;
    const size_t end = (row + 1) * columns;
    float top = -1e30f;
    for (size_t i = first; i < end; i += threads) top = fmaxf(top, in[i]);
    top = tree(top, true);
    float sum = 0;
    for (size_t i = first; i < end; i += threads) sum += out[i] = expf(in[i] - top);
    sum = tree(sum, false);
    for (size_t i = first; i < end; i += threads) out[i] /= sum;
  }
}

}  // namespace

void workbook::softmax(const float* in, float* out, int rows, int columns, cudaStream_t stream) {
  if (rows > 0) by_blocks<<<min(rows, 4096), threads, 0, stream>>>(in, out, rows, columns);
}
