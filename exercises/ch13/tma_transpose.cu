// Exercise: transpose a matrix with tensor copies.
// The contract is in chapters/ch13/contract.hpp.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/tensor_copy.hpp"

namespace workbook {

// TODO: write the kernel. A block loads a box, transposes it into another box,
// and stores that.

void tma_transpose(const float* in, float* out, int rows, int columns,
                   cudaStream_t stream) {
  // TODO: make a tensor map for each matrix, and launch a block for each box.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
