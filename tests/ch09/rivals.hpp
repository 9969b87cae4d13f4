// NVIDIA's own products of halves. Weak, because only the program that runs the speed tests links
// them.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>

namespace ch09 {

[[gnu::weak]] void library_matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
                                  cudaStream_t stream);

[[gnu::weak]] void library_gram(const __half* x, float* gram, std::size_t cases, int variables,
                                cudaStream_t stream);

}  // namespace ch09
