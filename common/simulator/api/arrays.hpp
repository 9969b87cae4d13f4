// CUDA arrays. One is device memory whose rows follow one another.
#pragma once

#include "common/simulator/api/api.hpp"

struct cudaArray {  // NOLINT(readability-identifier-naming): what a cudaArray_t points to
  sim::Image image;
  cudaExtent extent;
  unsigned flags;
};

namespace sim {

// These throw an ApiError.
const cudaArray& array_of(cudaArray_const_t handle);
void check_format(const cudaChannelFormatDesc& format);
// Refuses a cudaMemcpyKind which says that this side is the host's.
void require_device_side(const Copy& copy, Pitched Copy::* side);
// The array takes the place of that side. `at.x` counts bytes.
Copy with_array(Copy copy, Pitched Copy::* side, cudaArray_const_t array, cudaPos at);

}  // namespace sim
