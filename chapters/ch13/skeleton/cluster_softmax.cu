// Exercise: compute the softmax of long rows, with a cluster for each row.
// The contract is in chapters/ch13/contract.hpp.
#include "chapters/ch13/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/cluster.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/warp.hpp"

namespace workbook {

// TODO: write the kernel. The threads of a cluster keep a row in their
// registers. The blocks share their largest values and their sums.

void cluster_softmax(const float* in, float* out, int rows, int columns,
                     cudaStream_t stream) {
  // TODO: launch a cluster for each row.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
