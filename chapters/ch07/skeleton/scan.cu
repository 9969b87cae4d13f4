// Exercise: running sums of any length, in several launches.
// The contract is in chapters/ch07/contract.hpp.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: write a kernel in which each block finds the total of its tile.

// TODO: write a kernel in which each block scans its tile, starting from the
// sum of all the tiles before it.

void scan(const std::uint32_t* in, std::uint32_t* out, std::size_t n,
          void* scratch, cudaStream_t stream) {
  // TODO: put the tiles' totals in `scratch`, scan those, and scan the tiles.
  // There may be more totals than fit in one tile.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
