// NVIDIA's own convolution, from NPP, which not every toolkit has. Only the labs call it.
#pragma once

#include <cuda_runtime.h>

namespace ch06 {

[[gnu::weak]] bool has_npp();

// As convolve, but NPP wants its weights on the device, and in reverse order.
[[gnu::weak]] void npp_convolve(const float* in, float* out, int width, int height,
                                const float* reversed_weights, int radius, cudaStream_t stream);

}  // namespace ch06
