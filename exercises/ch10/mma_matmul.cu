// Exercise: multiply two matrices with mma.sync and ldmatrix.
// The contract is in chapters/ch10/contract.hpp.
#include "chapters/ch10/contract.hpp"
#include "common/cuda/async_copy.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/mma.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernel. A block copies panels of A and B to shared memory,
// with zeros outside the matrices. Each warp loads fragments from the panels,
// and keeps its part of C in registers.

void mma_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                int k, cudaStream_t stream) {
  // TODO: launch a block for each tile of C.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
