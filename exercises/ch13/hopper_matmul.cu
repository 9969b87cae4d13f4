// Exercise: multiply two matrices with tensor copies and wgmma.
// The contract is in chapters/ch13/contract.hpp.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/pipeline.hpp"
#include "common/cuda/wgmma.hpp"

namespace workbook {

// TODO: write the kernel. One thread copies panels of A and B into a ring.
// Warpgroups multiply them, and keep their parts of C in registers.

void hopper_matmul(const __half* a, const __half* b, __half* c, int m, int n,
                   int k, cudaStream_t stream) {
  // TODO: make the tensor maps, and launch a block for each tile of C.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
