// Exercise: count how often each byte occurs.
// The contract is in chapters/ch07/contract.hpp.
#include "chapters/ch07/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/grid.hpp"

namespace workbook {

// TODO: write the kernel. A block clears its own bins in shared memory, counts
// many values in them, and adds them to `bins`.

void histogram(const std::uint8_t* values, std::uint32_t* bins, std::size_t n,
               cudaStream_t stream) {
  // TODO: make `bins` ready to be added to, even if there are no values.

  // TODO: launch a few blocks for each of multiprocessor_count().
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
