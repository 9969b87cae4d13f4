// Exercise: multiply a vector by a matrix of 4-bit weights.
// The contract is in chapters/ch11/contract.hpp.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/numbers.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernel. A warp takes a row. It unpacks the weights in
// registers, and sums their products in floats.

void int4_matvec(const std::uint32_t* weights, const __half* scales,
                 const __half* x, float* y, int rows, int columns,
                 cudaStream_t stream) {
  // TODO: launch a warp for each row.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
