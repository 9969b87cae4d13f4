// Exercise: the softmax of each row, in one launch.
// The contract is in chapters/ch08/contract.hpp.
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: write a kernel in which a warp, or a block, takes a row. It finds the
// row's largest value, then the sum, and then writes the results.

void softmax(const float* in, float* out, int rows, int columns,
             cudaStream_t stream) {
  // TODO: launch it on `stream`, if there is anything to do.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
