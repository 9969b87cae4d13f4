// Exercise: a softmax that is nearly as fast as a copy.
// The contract is in chapters/ch08/contract.hpp.
#include <cfloat>
#include <cmath>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: write a kernel for short rows, which keeps a row in the registers of
// the threads that share it.

// TODO: write a kernel for long rows, which finds the largest value and the sum
// in one pass, and writes the results in a second.

void fast_softmax(const float* in, float* out, int rows, int columns,
                  cudaStream_t stream) {
  // TODO: choose a kernel, and the number of threads for a row, from `columns`.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
