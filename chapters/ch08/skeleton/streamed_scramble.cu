// Exercise: chapter 1's scramble, with copies and kernels at the same time.
// The contract is in chapters/ch08/contract.hpp.
#include <algorithm>

#include "chapters/ch08/contract.hpp"
#include "common/cuda/check.hpp"
#include "common/cuda/device_buffer.hpp"
#include "common/cuda/grid.hpp"
#include "common/cuda/stream.hpp"

namespace workbook {

// TODO: bring your kernel from chapter 1.

void streamed_scramble(std::uint32_t* host_pinned, std::size_t n, int rounds) {
  // TODO: make a few streams, and device memory for them.

  // TODO: for each piece of the array, queue a copy in, a kernel and a copy
  // out. Then wait for all the streams.
  CUDA_CHECK(cudaGetLastError());
}

}  // namespace workbook
