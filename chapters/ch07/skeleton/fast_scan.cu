// Exercise: running sums in one pass over the data.
// The contract is in chapters/ch07/contract.hpp.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: write a __device__ function that publishes a tile's total, and looks
// back for the sum of all the tiles before it.

// TODO: write the kernel. A block draws a ticket, loads that tile and keeps it
// on the chip, finds its total, looks back, and stores its running sums.

void fast_scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
               void* scratch, cudaStream_t stream) {
  // TODO: lay out a ticket counter and a status for each tile in `scratch`,
  // clear them, and launch a block for each tile.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
