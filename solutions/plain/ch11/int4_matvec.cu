// A warp takes a row. A lane loads 16 bytes at a time, which are 32 weights of
// one group, so it multiplies by the scale only once for all of them.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {
namespace {

constexpr int block_size = 256;
constexpr int rows_in_block = block_size / warp_size;
constexpr int weights_in_word = 8;
constexpr int weights_in_load = 4 * weights_in_word;

// The eight weights of a word, before scaling, times their values of x.
__device__ float dot_word(unsigned word, const __half* x) {
  const uint4 halves = load_pack(x);
  float sum = 0;
#pragma unroll
  for (int i = 0; i < weights_in_word; ++i) {
    const int nibble = word >> 4 * i & 15;
    sum += (nibble - 8) * unpack(halves, i);
  }
  return sum;
}

__global__ void multiply_row(const std::uint32_t* weights, const __half* scales,
                             const __half* x, float* y, int rows, int columns) {
  const int row = blockIdx.x * rows_in_block + threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  if (row >= rows) return;  // a whole warp leaves, or none of it
  weights += row * (columns / weights_in_word);
  scales += row * (columns / int4_group);

  float total = 0;
  for (int j = lane * weights_in_load; j < columns;
       j += warp_size * weights_in_load) {
    const uint4 words = load_pack(weights + j / weights_in_word);
    const float sum = dot_word(words.x, x + j) + dot_word(words.y, x + j + 8) +
                      dot_word(words.z, x + j + 16) +
                      dot_word(words.w, x + j + 24);
    total += sum * __half2float(scales[j / int4_group]);
  }
  total = warp_sum(total);
  if (lane == 0) y[row] = total;
}

}  // namespace

void int4_matvec(const std::uint32_t* weights, const __half* scales,
                 const __half* x, float* y, int rows, int columns,
                 cudaStream_t stream) {
  if (rows == 0) return;
  multiply_row<<<ceil_div(rows, rows_in_block), block_size, 0, stream>>>(
      weights, scales, x, y, rows, columns);
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
