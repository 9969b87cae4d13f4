// NVIDIA's own product of halves. Weak, because only the program that runs the speed tests links
// it.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

namespace ch13 {

[[gnu::weak]] void library_matmul(const __half* a, const __half* b, __half* c, int m, int n, int k,
                                  cudaStream_t stream);

}  // namespace ch13
