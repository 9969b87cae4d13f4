// Exercise: the Gram matrix of halves, of any shape, on the tensor cores.
// The contract is in chapters/ch09/contract.hpp.
#include <mma.h>

#include "chapters/ch09/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

namespace wmma = nvcuda::wmma;

// TODO: write a __device__ function that copies some cases of some variables
// into shared memory, with zeros for what lies outside X.

// TODO: write the kernel. A block owns a tile of the result and a share of the
// cases. Its warps multiply fragments from shared memory, and their sums leave
// through shared memory too.

void half_gram(const __half* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  // TODO: launch enough blocks to fill the card, even if there is one tile.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
