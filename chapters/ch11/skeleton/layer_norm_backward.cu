// Exercise: the gradients of a layer norm.
// The contract is in chapters/ch11/contract.hpp.
#include "chapters/ch11/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write two kernels. The first computes the input's gradient for its
// rows, and leaves partial sums in the scratch memory. The second adds the
// partial sums in a fixed order.

void layer_norm_backward(const float* in, const float* gain,
                         const float* out_gradient, float* in_gradient,
                         float* gain_gradient, float* bias_gradient, int rows,
                         int columns, void* scratch, cudaStream_t stream) {
  // TODO: launch both.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
