#include "common/grading/cublas.hpp"
#include "tests/ch10/rivals.hpp"

using namespace grading;

// cuBLAS stores column by column, so it sees each matrix transposed. And Cᵀ = B Aᵀ.
void ch10::library_matmul(const __half* a, const __half* b, __half* c, int m, int n, int k,
                          cudaStream_t stream) {
  const float one = 1;
  const float zero = 0;
  require(cublasGemmEx(cublas_on(stream, CUBLAS_POINTER_MODE_HOST), CUBLAS_OP_T, CUBLAS_OP_N, n, m,
                       k, &one, b, CUDA_R_16F, k, a, CUDA_R_16F, k, &zero, c, CUDA_R_16F, n,
                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}
