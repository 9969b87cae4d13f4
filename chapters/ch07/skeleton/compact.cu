// Exercise: keep the values above a threshold, in their order.
// The contract is in chapters/ch07/contract.hpp.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: write a kernel that counts the values that each tile keeps.

// TODO: scan the counts. Each exercise is compiled alone, so copy what you need
// from scan.cu.

// TODO: write a kernel that stores each kept value at its rank: the number of
// kept values before it.

void compact(const float* in, float* out, std::uint32_t* count, std::size_t n,
             float threshold, void* scratch, cudaStream_t stream) {
  // TODO: launch them. `count` is a device pointer, and is set even if n is 0.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
