// Exercise: normalise each row of a matrix.
// The contract is in chapters/ch11/contract.hpp.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernel. A block loads a row once, finds its mean and then its
// variance, and writes the results.

void layer_norm(const float* in, const float* gain, const float* bias,
                float* out, int rows, int columns, cudaStream_t stream) {
  // TODO: launch it in a way that suits the number of columns.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
