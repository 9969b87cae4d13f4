// The description of C = A × Bᵀ on halves, which several exercises share.
#pragma once

#include <cuda_fp16.h>

#include "common/grading/grading.hpp"

namespace grading::matmul {

using Function = void (*)(const __half* a, const __half* b, __half* c, int m, int n, int k,
                          cudaStream_t stream);

// Its parameters are m, n and k. The answer must reach that share of the library's speed.
Problem matmul_problem(Function matmul, Function library, double share);

}  // namespace grading::matmul
