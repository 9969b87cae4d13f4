// NVIDIA's own product of halves, for a chapter's rivals.cu.
#pragma once

#include <cuda_fp16.h>

#include "common/grading/cublas.hpp"

namespace grading::matmul {

// cuBLAS stores column by column, so it sees each matrix transposed. And Cᵀ = B Aᵀ.
inline void cublas_matmul(const __half* a, const __half* b, __half* c, int m, int n, int k,
                          cudaStream_t stream) {
  const float one = 1;
  const float zero = 0;
  require(cublasGemmEx(cublas_on(stream, CUBLAS_POINTER_MODE_HOST), CUBLAS_OP_T, CUBLAS_OP_N, n, m,
                       k, &one, b, CUDA_R_16F, k, a, CUDA_R_16F, k, &zero, c, CUDA_R_16F, n,
                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

}  // namespace grading::matmul
