// Exercise: multiply two matrices on the tensor cores.
// The contract is in chapters/ch09/contract.hpp.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

namespace wmma = nvcuda::wmma;

// TODO: write the kernel. Each warp owns a 16 by 16 tile of C. It clears a
// fragment of float sums, adds the product of a tile of A and a tile of B for
// each step along k, and stores the sums.

void matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
            cudaStream_t stream) {
  // TODO: launch a warp, not a thread, for each tile of C.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
