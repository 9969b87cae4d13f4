// cuBLAS's dot, axpy, scal, gemv, gemm and syrk, on floats and doubles, and gemm on halves.
#include <cblas.h>
#include <cuda_fp16.h>

#include <vector>

#include "common/simulator/api/libraries/blas.hpp"

using namespace sim;

namespace {

using Handle = cublasHandle_t;
using Form = cublasOperation_t;

CBLAS_TRANSPOSE form_of(Form form) { return form == CUBLAS_OP_N ? CblasNoTrans : CblasTrans; }

// `rows` and `columns` are those of the matrix once it has been put in that form.
template <typename T>
Matrix<T> stored(T* start, Form form, int rows, int columns, int pitch) {
  return form == CUBLAS_OP_N ? Matrix<T>{start, rows, columns, pitch}
                             : Matrix<T>{start, columns, rows, pitch};
}

template <typename T>
Matrix<T> vector(T* start, int n, int step) {
  return {start, 1, std::max(n, 0), step};
}

template <auto routine, typename T>
cublasStatus_t dot(const char* name, Handle handle, int n, const T* x, int x_step, const T* y,
                   int y_step, T* result) {
  const bool is_for_host = handle == nullptr || handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
  const auto body = [=](const BlasCall& call) {
    const T* left = call.reads(vector(x, n, x_step));
    const T* right = call.reads(vector(y, n, y_step));
    T* sum = is_for_host ? result : call.writes(vector(result, 1, 1));
    if (call.is_running()) *sum = routine(n, left, x_step, right, y_step);
  };
  return call_blas(name, handle, body, is_for_host);
}

template <auto routine, typename T>
cublasStatus_t axpy(const char* name, Handle handle, int n, Scalar<T> alpha, const T* x, int x_step,
                    T* y, int y_step) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const T factor = alpha.value(call);
    const T* added = call.reads(vector(x, n, x_step));
    T* sums = call.updates(vector(y, n, y_step));
    if (call.is_running()) routine(n, factor, added, x_step, sums, y_step);
  });
}

template <auto routine, typename T>
cublasStatus_t scal(const char* name, Handle handle, int n, Scalar<T> alpha, T* x, int step) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const T factor = alpha.value(call);
    T* values = call.updates(vector(x, n, step));
    if (call.is_running()) routine(n, factor, values, step);
  });
}

template <auto routine, typename T>
cublasStatus_t gemv(const char* name, Handle handle, Form form, int m, int n, Scalar<T> alpha,
                    const T* a, int a_pitch, const T* x, int x_step, Scalar<T> beta, T* y,
                    int y_step) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const std::array factors{alpha.value(call), beta.value(call)};
    const T* left = call.reads(Matrix<const T>{a, m, n, a_pitch});
    const T* right = call.reads(vector(x, form == CUBLAS_OP_N ? n : m, x_step));
    T* sums = call.updates(vector(y, form == CUBLAS_OP_N ? m : n, y_step), factors[1] != 0);
    if (call.is_running())
      routine(CblasColMajor, form_of(form), m, n, factors[0], left, a_pitch, right, x_step,
              factors[1], sums, y_step);
  });
}

// The same pitch, in floats.
std::vector<float> widened(const __half* start, Form form, int rows, int columns, int pitch) {
  const Matrix<const __half> halves = stored(start, form, rows, columns, pitch);
  std::vector<float> floats(std::size_t{1} * halves.columns * pitch);
  for (std::size_t first = 0; first < floats.size(); first += pitch) {
    for (int row = 0; row < halves.rows; ++row)
      floats[first + row] = __half2float(start[first + row]);
  }
  return floats;
}

// As cblas_sgemm, with halves for A and B.
void gemm_of_halves(CBLAS_ORDER order, CBLAS_TRANSPOSE a_form, CBLAS_TRANSPOSE b_form, int m, int n,
                    int k, float alpha, const __half* a, int a_pitch, const __half* b, int b_pitch,
                    float beta, float* c, int c_pitch) {
  const auto form = [](CBLAS_TRANSPOSE given) {
    return given == CblasNoTrans ? CUBLAS_OP_N : CUBLAS_OP_T;
  };
  cblas_sgemm(order, a_form, b_form, m, n, k, alpha, widened(a, form(a_form), m, k, a_pitch).data(),
              a_pitch, widened(b, form(b_form), k, n, b_pitch).data(), b_pitch, beta, c, c_pitch);
}

template <auto routine, typename T, typename Factor>
cublasStatus_t gemm(const char* name, Handle handle, Form a_form, Form b_form, int m, int n, int k,
                    Scalar<T> alpha, const Factor* a, int a_pitch, const Factor* b, int b_pitch,
                    Scalar<T> beta, T* c, int c_pitch) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const std::array factors{alpha.value(call), beta.value(call)};
    const Factor* left = call.reads(stored(a, a_form, m, k, a_pitch));
    const Factor* right = call.reads(stored(b, b_form, k, n, b_pitch));
    T* sums = call.updates(Matrix<T>{c, m, n, c_pitch}, factors[1] != 0);
    if (call.is_running())
      routine(CblasColMajor, form_of(a_form), form_of(b_form), m, n, k, factors[0], left, a_pitch,
              right, b_pitch, factors[1], sums, c_pitch);
  });
}

template <auto routine, typename T>
cublasStatus_t syrk(const char* name, Handle handle, cublasFillMode_t triangle, Form form, int n,
                    int k, Scalar<T> alpha, const T* a, int a_pitch, Scalar<T> beta, T* c,
                    int c_pitch) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const std::array factors{alpha.value(call), beta.value(call)};
    const T* values = call.reads(stored(a, form, n, k, a_pitch));
    // Programs copy the whole of C back, so the other triangle counts as written too.
    T* sums = call.writes(Matrix<T>{c, n, n, c_pitch});
    if (call.is_running())
      routine(CblasColMajor, triangle == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper,
              form_of(form), n, k, factors[0], values, a_pitch, factors[1], sums, c_pitch);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define SIM_BLAS(T, Prefix, prefix)                                                                \
  cublasStatus_t Prefix##dot_v2(Handle handle, int n, const T* x, int x_step, const T* y,          \
                                int y_step, T* result) {                                           \
    return dot<prefix##dot>(#Prefix "dot", handle, n, x, x_step, y, y_step, result);               \
  }                                                                                                \
  cublasStatus_t Prefix##axpy_v2(Handle handle, int n, const T* alpha, const T* x, int x_step,     \
                                 T* y, int y_step) {                                               \
    return axpy<prefix##axpy>(#Prefix "axpy", handle, n, {handle, alpha}, x, x_step, y, y_step);   \
  }                                                                                                \
  cublasStatus_t Prefix##scal_v2(Handle handle, int n, const T* alpha, T* x, int step) {           \
    return scal<prefix##scal>(#Prefix "scal", handle, n, {handle, alpha}, x, step);                \
  }                                                                                                \
  cublasStatus_t Prefix##gemv_v2(Handle handle, Form form, int m, int n, const T* alpha,           \
                                 const T* a, int a_pitch, const T* x, int x_step, const T* beta,   \
                                 T* y, int y_step) {                                               \
    return gemv<prefix##gemv>(#Prefix "gemv", handle, form, m, n, {handle, alpha}, a, a_pitch, x,  \
                              x_step, {handle, beta}, y, y_step);                                  \
  }                                                                                                \
  cublasStatus_t Prefix##gemm_v2(Handle handle, Form a_form, Form b_form, int m, int n, int k,     \
                                 const T* alpha, const T* a, int a_pitch, const T* b, int b_pitch, \
                                 const T* beta, T* c, int c_pitch) {                               \
    return gemm<prefix##gemm>(#Prefix "gemm", handle, a_form, b_form, m, n, k, {handle, alpha}, a, \
                              a_pitch, b, b_pitch, {handle, beta}, c, c_pitch);                    \
  }                                                                                                \
  cublasStatus_t Prefix##syrk_v2(Handle handle, cublasFillMode_t triangle, Form form, int n,       \
                                 int k, const T* alpha, const T* a, int a_pitch, const T* beta,    \
                                 T* c, int c_pitch) {                                              \
    return syrk<prefix##syrk>(#Prefix "syrk", handle, triangle, form, n, k, {handle, alpha}, a,    \
                              a_pitch, {handle, beta}, c, c_pitch);                                \
  }
SIM_BLAS(float, cublasS, cblas_s)
SIM_BLAS(double, cublasD, cblas_d)

// Every way of computing on floats allows full precision.
cublasStatus_t cublasGemmEx(Handle handle, Form a_form, Form b_form, int m, int n, int k,
                            const void* alpha, const void* a, cudaDataType a_type, int a_pitch,
                            const void* b, cudaDataType b_type, int b_pitch, const void* beta,
                            void* c, cudaDataType c_type, int c_pitch,
                            cublasComputeType_t /*computation*/, cublasGemmAlgo_t /*algorithm*/) {
  if ((a_type != CUDA_R_32F && a_type != CUDA_R_16F) || b_type != a_type || c_type != CUDA_R_32F)
    driver().exit_unsupported("cublasGemmEx on anything but floats or halves, with floats for C");
  const auto floats = [](const void* pointer) { return static_cast<const float*>(pointer); };
  if (a_type == CUDA_R_16F) {
    return gemm<gemm_of_halves>(__func__, handle, a_form, b_form, m, n, k, {handle, floats(alpha)},
                                static_cast<const __half*>(a), a_pitch,
                                static_cast<const __half*>(b), b_pitch, {handle, floats(beta)},
                                static_cast<float*>(c), c_pitch);
  }
  return gemm<cblas_sgemm>(__func__, handle, a_form, b_form, m, n, k, {handle, floats(alpha)},
                           floats(a), a_pitch, floats(b), b_pitch, {handle, floats(beta)},
                           static_cast<float*>(c), c_pitch);
}

// The header's form of cublasGemmEx for C++ asks this.
cublasStatus_t cublasGetMathMode(Handle /*handle*/, cublasMath_t* mode) {
  *mode = CUBLAS_DEFAULT_MATH;
  return CUBLAS_STATUS_SUCCESS;
}
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
