#include "common/grading/cublas.hpp"
#include "tests/ch09/rivals.hpp"

using namespace grading;

namespace ch09 {
namespace {

constexpr float one = 1;
constexpr float zero = 0;

}  // namespace

// cuBLAS stores column by column, so it sees each matrix transposed. And Cᵀ = Bᵀ Aᵀ.
void library_matmul(const __half* a, const __half* b, float* c, int m, int n, int k,
                    cudaStream_t stream) {
  require(cublasGemmEx(cublas_on(stream, CUBLAS_POINTER_MODE_HOST), CUBLAS_OP_N, CUBLAS_OP_N, n, m,
                       k, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, k, &zero, c, CUDA_R_32F, n,
                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

void library_gram(const __half* x, float* gram, std::size_t cases, int variables,
                  cudaStream_t stream) {
  const auto rows = static_cast<int>(cases);
  require(cublasGemmEx(cublas_on(stream, CUBLAS_POINTER_MODE_HOST), CUBLAS_OP_T, CUBLAS_OP_N,
                       variables, variables, rows, &one, x, CUDA_R_16F, rows, x, CUDA_R_16F, rows,
                       &zero, gram, CUDA_R_32F, variables, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
}

}  // namespace ch09
