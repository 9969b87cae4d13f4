// Exercise: a weighted sum of the square around each pixel of an image.
// The contract is in chapters/ch06/contract.hpp.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: give the kernel the weights. It cannot read host_weights itself.
template <int radius>
__global__ void filter(const float* in, float* out, int width, int height) {
  // TODO: make it right first, with one pixel for each thread. Clamp the row
  // and the column of each neighbour.

  // TODO: then make each load serve several outputs.
}

void convolve(const float* in, float* out, int width, int height,
              const float* host_weights, int radius, cudaStream_t stream) {
  // TODO: launch the kernel that was compiled for this radius.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
