// Exercise: the Gram matrix of at most 8 variables and very many cases.
// The contract is in chapters/ch04/contract.hpp.
#include "chapters/ch04/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

__global__ void triangle(const float* x, float* gram, std::size_t cases,
                         int variables) {
  // TODO: stride over the cases. Read each case's values once, and add their
  // products to a triangle of sums. An array stays in registers only if every
  // index is known when compiling, so loop up to a constant.

  // TODO: reduce each sum over the warp, by shuffles as in chapter 3. Let one
  // lane add it atomically to both of its places in `gram`.
}

void tall_gram(const float* x, float* gram, std::size_t cases, int variables,
               cudaStream_t stream) {
  // TODO: clear `gram`, and launch enough blocks to fill the card.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
