// Exercise: attention, without storing the scores.
// The contract is in chapters/ch10/contract.hpp.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernel. For each query, go through the keys once. Keep the
// largest score so far, the total of the weights, and the weighted sum of the
// values.

void attention(const __half* q, const __half* k, const __half* v, __half* out,
               int heads, int length, int width, bool causal,
               cudaStream_t stream) {
  // TODO: launch it for a width of 64 or 128.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
