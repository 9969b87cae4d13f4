// cuBLAS's handles, copies and routines.
#include <cuda_fp16.h>

#include <cmath>

#include "tests/runtime/questions/setup.hpp"

namespace questions::blas {

constexpr float one = 1;
constexpr float two = 2;
constexpr float zero = 0;
constexpr cublasOperation_t plain = CUBLAS_OP_N;

cublasHandle_t new_handle() { return result_of(cublasCreate); }

// A vector, or a matrix of two rows and two columns.
template <typename T = float>
T* numbers() {
  return upload<T>({T(1.0F), T(2.0F), T(3.0F), T(4.0F)});
}

Answer dot(int n, int x_step, int y_step) {
  float sum = -1;
  return {cublasSdot(new_handle(), n, numbers(), x_step, numbers(), y_step, &sum), sum};
}

Answer scale(int n, int step) {
  float* x = numbers();
  return {cublasSscal(new_handle(), n, &two, x, step), contents(x, 4)};
}

Answer gemv(cublasOperation_t form, int pitch, int x_step) {
  float* y = numbers();
  return {
      cublasSgemv(new_handle(), form, 2, 2, &one, numbers(), pitch, numbers(), x_step, &one, y, 1),
      contents(y, 2)};
}

struct Gemm {
  cublasOperation_t a_form = plain;
  int m = 2;
  int k = 2;
  int a_pitch = 2;
  int c_pitch = 2;
  float alpha = 1;
  float beta = 0;
  float* a = numbers();
  float* c = numbers();

  Answer answer() const {
    return {cublasSgemm(new_handle(), a_form, plain, m, 2, k, &alpha, a, a_pitch, numbers(), 2,
                        &beta, c, c_pitch),
            contents(c, 4)};
  }
};

cublasStatus_t gemm_ex(const void* factors, cudaDataType type, void* c, cudaDataType c_type,
                       cublasComputeType_t computation) {
  return cublasGemmEx(new_handle(), plain, plain, 2, 2, 2, &one, factors, type, 2, factors, type, 2,
                      &zero, c, c_type, 2, computation, CUBLAS_GEMM_DEFAULT);
}

QUESTION(null_handle) {
  return {cublasDestroy(nullptr), cublasSetStream(nullptr, nullptr),
          cublasSscal(nullptr, 1, &two, numbers(), 1)};
}

QUESTION(stream_is_kept) {
  cublasHandle_t handle = new_handle();
  cudaStream_t stream = new_stream();
  cudaStream_t found = nullptr;
  return {cublasSetStream(handle, stream), cublasGetStream(handle, &found), found == stream};
}

QUESTION(pointer_mode_is_kept) {
  cublasHandle_t handle = new_handle();
  cublasPointerMode_t found{};
  return {cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE),
          cublasGetPointerMode(handle, &found), found};
}

QUESTION(math_mode_is_kept) {
  cublasHandle_t handle = new_handle();
  cublasMath_t found{};
  return {cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH), cublasGetMathMode(handle, &found),
          found};
}

QUESTION(invalid_modes) {
  cublasHandle_t handle = new_handle();
  return {cublasSetPointerMode(handle, unnamed<cublasPointerMode_t>(2)),
          cublasSetMathMode(handle, unnamed<cublasMath_t>(9))};
}

QUESTION(status_strings) {
  return {cublasGetStatusString(CUBLAS_STATUS_INVALID_VALUE),
          cublasGetStatusString(CUBLAS_STATUS_NOT_SUPPORTED),
          cublasGetStatusString(CUBLAS_STATUS_MAPPING_ERROR),
          cublasGetStatusString(CUBLAS_STATUS_ALLOC_FAILED)};
}

QUESTION(status_name) { return cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE); }

QUESTION(vector_with_steps) {
  int* target = on_device();
  return {cublasSetVector(2, 4, pageable(10), 3, target, 2), contents(target, 4)};
}

QUESTION(vector_with_invalid_sizes) {
  return {cublasSetVector(2, 4, pageable(), 0, on_device(), 1),
          cublasGetVector(2, 0, on_device(), 1, pageable(), 1)};
}

QUESTION(matrix_with_invalid_sizes) {
  return {cublasSetMatrix(-1, 2, 4, pageable(), 2, on_device(), 2),
          cublasGetMatrix(2, 2, 4, on_device(), 0, pageable(), 2)};
}

QUESTION(matrix_with_small_pitch) {
  return cublasSetMatrix(4, 2, 4, pageable(), 2, on_device(), 4);
}

QUESTION(dot_of_nothing) { return {dot(0, 1, 1), dot(-1, 1, 1)}; }

QUESTION(dot_with_negative_step) { return dot(4, -1, 1); }

QUESTION(dot_with_zero_step) { return dot(4, 0, 1); }

QUESTION(scale_with_steps) { return {scale(2, 2), scale(2, 0), scale(2, -1)}; }

QUESTION(axpy_with_negative_step) {
  float* y = numbers();
  return {cublasSaxpy(new_handle(), 4, &two, numbers(), -1, y, 1), contents(y, 4)};
}

QUESTION(alpha_on_the_device) {
  cublasHandle_t handle = new_handle();
  float* x = numbers();
  require(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  return {cublasSscal(handle, 4, numbers() + 2, x, 1), contents(x, 4)};
}

QUESTION(gemv_transposed) { return gemv(CUBLAS_OP_T, 2, 1); }

QUESTION(gemv_with_invalid_sizes) { return {gemv(plain, 1, 1), gemv(plain, 2, 0)}; }

QUESTION(gemm_transposed) { return Gemm{.a_form = CUBLAS_OP_C, .alpha = 2, .beta = 1}.answer(); }

QUESTION(gemm_with_invalid_form) { return Gemm{.a_form = unnamed<cublasOperation_t>(7)}.answer(); }

QUESTION(gemm_with_invalid_sizes) {
  return {Gemm{.m = -1}.answer(), Gemm{.a_pitch = 1}.answer(), Gemm{.c_pitch = 1}.answer(),
          cudaGetLastError()};
}

QUESTION(gemm_of_nothing) { return {Gemm{.m = 0}.answer(), Gemm{.k = 0, .beta = 2}.answer()}; }

QUESTION(gemm_ignores_c_if_beta_is_zero) {
  return Gemm{.c = upload<float>({NAN, NAN, NAN, NAN})}.answer();
}

QUESTION(gemm_ignores_a_if_alpha_is_zero) {
  return Gemm{.alpha = 0, .beta = 2, .a = upload<float>({NAN, NAN, NAN, NAN})}.answer();
}

QUESTION(gemm_ex_of_halves) {
  float* c = numbers();
  return {gemm_ex(numbers<__half>(), CUDA_R_16F, c, CUDA_R_32F, CUBLAS_COMPUTE_32F),
          contents(c, 4)};
}

QUESTION(gemm_ex_with_wrong_computation) {
  return gemm_ex(numbers(), CUDA_R_32F, numbers(), CUDA_R_32F, CUBLAS_COMPUTE_64F);
}

QUESTION(syrk_keeps_the_other_triangle) {
  float* c = numbers();
  return {cublasSsyrk(new_handle(), CUBLAS_FILL_MODE_LOWER, plain, 2, 2, &one, numbers(), 2, &zero,
                      c, 2),
          contents(c, 4)};
}

QUESTION(syrk_with_invalid_triangle) {
  return cublasSsyrk(new_handle(), unnamed<cublasFillMode_t>(3), plain, 2, 2, &one, numbers(), 2,
                     &zero, numbers(), 2);
}

QUESTION(dot_for_the_host_waits) {
  cublasHandle_t handle = new_handle();
  const float* x = numbers();
  return waits([=] { return cublasSdot(handle, 4, x, 1, x, 1, unused<float>()); });
}

QUESTION(dot_for_the_device_waits) {
  cublasHandle_t handle = new_handle();
  const float* x = numbers();
  float* sum = numbers();
  require(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  return waits([=] { return cublasSdot(handle, 4, x, 1, x, 1, sum); });
}

QUESTION(destroy_waits) {
  cublasHandle_t handle = new_handle();
  return waits_for(new_stream(), [=] { return cublasDestroy(handle); });
}

QUESTION(create_in_capture) {
  return in_capture([](cudaStream_t) { return cublasCreate(unused<cublasHandle_t>()); });
}

QUESTION(captured_alpha_is_copied) {
  cublasHandle_t handle = new_handle();
  float* x = numbers();
  float alpha = 2;
  cudaStream_t stream = capturing();
  require(cublasSetStream(handle, stream));
  require(cublasSscal(handle, 4, &alpha, x, 1));
  alpha = 3;
  return {run(captured(stream)), contents(x, 4)};
}

QUESTION(dot_for_the_host_in_capture) {
  cublasHandle_t handle = new_handle();
  const float* x = numbers();
  return in_capture([=](cudaStream_t stream) {
    require(cublasSetStream(handle, stream));
    return cublasSdot(handle, 4, x, 1, x, 1, unused<float>());
  });
}

}  // namespace questions::blas
