#include <cublas_v2.h>

#include <algorithm>
#include <vector>

#include "expect.hpp"

namespace {

float* holding(const std::vector<float>& values) {
  auto* array = managed<float>(values.size());
  std::ranges::copy(values, array);
  return array;
}

bool holds(const float* array, const std::vector<float>& values) {
  finish();
  return std::equal(values.begin(), values.end(), array);
}

}  // namespace

int main() {
  cublasHandle_t blas = nullptr;
  EXPECT(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  const float zero = 0;
  const float one = 1;
  const float* a = holding({1, 2, 3, 4, 5, 6});  // 2 x 3, column by column
  const float* x = holding({1, 0, -2});
  float* out = holding({0, 0, 0, 0});

  float dot = 0;
  cublasSdot(blas, 3, a, 2, x, 1, &dot);
  EXPECT(dot == -9);
  cublasSgemv(blas, CUBLAS_OP_N, 2, 3, &one, a, 2, x, 1, &zero, out, 1);
  EXPECT(holds(out, {-9, -10, 0, 0}));
  cublasSaxpy(blas, 3, &one, x, 1, out, 1);
  EXPECT(holds(out, {-8, -10, -2, 0}));
  cublasSsyrk(blas, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, 2, 3, &one, a, 2, &zero, out, 2);
  EXPECT(holds(out, {35, -10, 44, 56}));
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 3, &one, a, 2, a, 2, &one, out, 2);
  EXPECT(holds(out, {70, 34, 88, 112}));
  __half* halves = managed<__half>(6);
  std::copy_n(a, 6, halves);
  cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, &one, halves, CUDA_R_16F, 3, halves,
               CUDA_R_16F, 2, &zero, out, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  EXPECT(holds(out, {5, 14, 11, 32}));

  cublasSgemmStridedBatched(blas, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, &one, a, 2, 2, x, 2, 0, &zero,
                            out, 1, 1, 3);
  EXPECT(holds(out, {1, 3, 5, 32}));
  cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, &one, a, 2, &one, a + 2, 2, out, 2);
  EXPECT(holds(out, {4, 7, 7, 10}));
  cublasScopy(blas, 3, a, 2, out, 1);
  EXPECT(holds(out, {1, 3, 5, 10}));
  float size = 0;
  cublasSnrm2(blas, 2, a + 2, 1, &size);
  EXPECT(size == 5);
  cublasSasum(blas, 3, x, 1, &size);
  EXPECT(size == 3);
  int place = 0;
  cublasIsamax(blas, 3, x, 1, &place);
  EXPECT(place == 3);
  cublasDestroy(blas);
}
