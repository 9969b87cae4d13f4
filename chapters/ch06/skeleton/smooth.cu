// Exercise: a moving average, through a tile in shared memory.
// The contract is in chapters/ch06/contract.hpp.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

__global__ void average(const float* in, float* out, int n, int radius) {
  // TODO: declare a tile with room for the block's elements, and for a halo of
  // up to most_smooth_radius on each side.

  // TODO: fill it. Which element of `in` belongs in slot 0? What belongs in a
  // slot whose element is outside the vector?

  // TODO: when the whole tile is there, average this thread's window.
}

void smooth(const float* in, float* out, std::size_t n, int radius,
            cudaStream_t stream) {
  // TODO: launch the kernel. `n` is at most 2^30, so it fits in an int.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
