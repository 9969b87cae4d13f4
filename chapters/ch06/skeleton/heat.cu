// Exercise: heat spreads through a plate whose edges keep their temperatures.
// The contract is in chapters/ch06/contract.hpp.
#include "chapters/ch06/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

__global__ void spread(const float* from, float* to, int width, int height) {
  // TODO: make one step for this thread's cell. What must `to` hold at the
  // edges, for the next step to read?
}

void heat(float* plate, float* spare, int width, int height, int steps,
          cudaStream_t stream) {
  // TODO: launch once for each step, and let the two arrays take turns.
  CUDA_CHECK(cudaGetLastError());

  // TODO: which array holds the result now?
}

}  // namespace workbook
