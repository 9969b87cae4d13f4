// cuBLAS's usual routines on floats and doubles, and gemm on narrower types.
#include <cblas.h>

#include "common/simulator/api/libraries/matmul.hpp"

using namespace sim;

namespace {

using Handle = cublasHandle_t;
using Form = cublasOperation_t;

CBLAS_TRANSPOSE form_of(Form form) { return is_transposed(form) ? CblasTrans : CblasNoTrans; }

// `rows` and `columns` are those of the matrix once it has been put in that form.
template <typename T>
Matrix<T> stored(T* start, Form form, int rows, int columns, int pitch) {
  return form == CUBLAS_OP_N ? Matrix<T>{start, rows, columns, pitch}
                             : Matrix<T>{start, columns, rows, pitch};
}

// With a negative step it is the same memory, taken from the end. With 0 it is one element.
template <typename T>
Matrix<T> vector(T* start, int n, int step) {
  return {start, 1, std::clamp(n, 0, step == 0 ? 1 : INT32_MAX), std::max(std::abs(step), 1)};
}

// A routine whose result is one number, which the host waits for unless it goes to the device.
// `prepare` names the inputs, and returns a function that computes the number.
template <typename Result>
cublasStatus_t call_for_number(const char* name, Handle handle, Result* result, auto prepare) {
  const bool is_for_host = handle == nullptr || handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
  const auto body = [=](const BlasCall& call) {
    const auto compute = prepare(call);
    Result* number = is_for_host ? result : call.writes(vector(result, 1, 1));
    if (call.is_running()) *number = compute();
  };
  return call_blas(name, handle, body, is_for_host);
}

template <auto routine, typename T>
cublasStatus_t dot(const char* name, Handle handle, int n, const T* x, int x_step, const T* y,
                   int y_step, T* result) {
  return call_for_number(name, handle, result, [=](const BlasCall& call) {
    const T* left = call.reads(vector(x, n, x_step));
    const T* right = call.reads(vector(y, n, y_step));
    return [=] { return routine(n, left, x_step, right, y_step); };
  });
}

// The result is 0 if there are no elements or the step is not positive.
template <typename T, typename Result>
cublasStatus_t reduce(const char* name, Handle handle, int n, const T* x, int step, Result* result,
                      auto routine) {
  return call_for_number(name, handle, result, [=](const BlasCall& call) {
    const T* values = call.reads(vector(x, step > 0 ? n : 0, step));
    return [=] { return n > 0 && step > 0 ? routine(n, values, step) : 0; };
  });
}

// cuBLAS counts from 1, and the host's BLAS from 0.
template <auto routine>
constexpr auto from_one =
    [](auto... arguments) { return static_cast<int>(routine(arguments...) + 1); };

template <auto routine, typename T>
cublasStatus_t copy_vector(const char* name, Handle handle, int n, const T* x, int x_step, T* y,
                           int y_step) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const T* source = call.reads(vector(x, n, x_step));
    T* target = call.writes(vector(y, n, y_step));
    if (call.is_running()) routine(n, source, x_step, target, y_step);
  });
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
    T* values = call.updates(vector(x, step > 0 ? n : 0, step));
    if (call.is_running()) routine(n, factor, values, step);
  });
}

template <auto routine, typename T>
cublasStatus_t gemv(const char* name, Handle handle, Form form, int m, int n, Scalar<T> alpha,
                    const T* a, int a_pitch, const T* x, int x_step, Scalar<T> beta, T* y,
                    int y_step) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const std::array factors{alpha.value(call), beta.value(call)};
    const CBLAS_TRANSPOSE a_form = form_of(form);
    refuse_if(y_step == 0, "the increment of y is 0");
    const T* left = call.reads(Matrix<const T>{a, m, n, a_pitch});
    const T* right = call.reads(vector(x, form == CUBLAS_OP_N ? n : m, x_step));
    T* sums = call.updates(vector(y, form == CUBLAS_OP_N ? m : n, y_step), factors[1] != 0);
    if (!call.is_running()) return;
    // The host's BLAS refuses a step of 0, with which cuBLAS repeats one element.
    const std::vector<T> repeated(x_step == 0 && right != nullptr ? std::max(m, n) : 0,
                                  right != nullptr ? *right : 0);
    routine(CblasColMajor, a_form, m, n, factors[0], left, a_pitch,
            x_step == 0 ? repeated.data() : right, x_step == 0 ? 1 : x_step, factors[1], sums,
            y_step);
  });
}

struct Factor {
  const void* start;
  cudaDataType type;
  Form form;
  int pitch;
};

// c = alpha a + beta b. A matrix whose factor is 0 is not read.
template <typename T>
cublasStatus_t geam(const char* name, Handle handle, int m, int n, Scalar<T> alpha, Factor a,
                    Scalar<T> beta, Factor b, T* c, int c_pitch) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const auto term = [&](T factor, const Factor& x) {
      const bool by_rows = is_transposed(x.form);
      const T* values =
          factor == 0 ? nullptr
                      : call.reads(stored(static_cast<const T*>(x.start), x.form, m, n, x.pitch));
      return [=](std::size_t row, std::size_t column) -> T {
        if (factor == 0) return 0;
        return factor * values[by_rows ? row * x.pitch + column : column * x.pitch + row];
      };
    };
    const auto left = term(alpha.value(call), a);
    const auto right = term(beta.value(call), b);
    T* sums = call.writes(Matrix<T>{c, m, n, c_pitch});
    for (std::size_t column = 0; call.is_running() && std::cmp_less(column, n); ++column) {
      for (std::size_t row = 0; std::cmp_less(row, m); ++row)
        sums[column * c_pitch + row] = left(row, column) + right(row, column);
    }
  });
}

// The strides count elements.
struct Batch {
  int count = 1;
  long long a_stride = 0;
  long long b_stride = 0;
  long long c_stride = 0;
};

cublasStatus_t gemm(const char* name, Handle handle, int m, int n, int k, const void* alpha,
                    Factor a, Factor b, const void* beta, const MatmulOperand& c,
                    cublasComputeType_t computation, const Batch& batch = {}) {
  return blas_api(name, handle, [&] {
    if (computation == CUBLAS_COMPUTE_32F &&
        (handle->math_mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) ==
            CUBLAS_TF32_TENSOR_OP_MATH)
      computation = CUBLAS_COMPUTE_32F_FAST_TF32;
    refuse_if(batch.count < 0, "the number of products is negative");
    const MatmulOperand left{a.start, a.type, m, k, a.pitch, is_transposed(a.form)};
    const MatmulOperand right{b.start, b.type, k, n, b.pitch, is_transposed(b.form)};
    for (int i = 0; i < batch.count; ++i) {
      const MatmulOperand sums = moved_by(c, i * batch.c_stride);
      submit_matmul(
          name, handle->stream,
          {moved_by(left, i * batch.a_stride), moved_by(right, i * batch.b_stride), sums, sums,
           computation, alpha, beta, handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE});
    }
  });
}

template <auto routine, typename T>
cublasStatus_t syrk(const char* name, Handle handle, cublasFillMode_t triangle, Form form, int n,
                    int k, Scalar<T> alpha, const T* a, int a_pitch, Scalar<T> beta, T* c,
                    int c_pitch) {
  return call_blas(name, handle, [=](const BlasCall& call) {
    const std::array factors{alpha.value(call), beta.value(call)};
    const CBLAS_TRANSPOSE a_form = form_of(form);
    require_between(triangle, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER,
                    "its cublasFillMode_t is not a triangle");
    const T* values = call.reads(stored(a, form, n, k, a_pitch));
    // Programs copy the whole of C back, so the other triangle counts as written too.
    T* sums = call.writes(Matrix<T>{c, n, n, c_pitch});
    if (call.is_running())
      routine(CblasColMajor, triangle == CUBLAS_FILL_MODE_LOWER ? CblasLower : CblasUpper, a_form,
              n, k, factors[0], values, a_pitch, factors[1], sums, c_pitch);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define SIM_BLAS(T, bits, Prefix, prefix, letter)                                                  \
  cublasStatus_t Prefix##dot_v2(Handle handle, int n, const T* x, int x_step, const T* y,          \
                                int y_step, T* result) {                                           \
    return dot<prefix##dot>(#Prefix "dot", handle, n, x, x_step, y, y_step, result);               \
  }                                                                                                \
  cublasStatus_t Prefix##nrm2_v2(Handle handle, int n, const T* x, int step, T* result) {          \
    return reduce(#Prefix "nrm2", handle, n, x, step, result, prefix##nrm2);                       \
  }                                                                                                \
  cublasStatus_t Prefix##asum_v2(Handle handle, int n, const T* x, int step, T* result) {          \
    return reduce(#Prefix "asum", handle, n, x, step, result, prefix##asum);                       \
  }                                                                                                \
  cublasStatus_t cublasI##letter##amax_v2(Handle handle, int n, const T* x, int step,              \
                                          int* result) {                                           \
    return reduce("cublasI" #letter "amax", handle, n, x, step, result,                            \
                  from_one<cblas_i##letter##amax>);                                                \
  }                                                                                                \
  cublasStatus_t Prefix##copy_v2(Handle handle, int n, const T* x, int x_step, T* y, int y_step) { \
    return copy_vector<prefix##copy>(#Prefix "copy", handle, n, x, x_step, y, y_step);             \
  }                                                                                                \
  cublasStatus_t Prefix##geam(Handle handle, Form a_form, Form b_form, int m, int n,               \
                              const T* alpha, const T* a, int a_pitch, const T* beta, const T* b,  \
                              int b_pitch, T* c, int c_pitch) {                                    \
    return geam<T>(#Prefix "geam", handle, m, n, {handle, alpha},                                  \
                   {a, CUDA_R_##bits, a_form, a_pitch}, {handle, beta},                            \
                   {b, CUDA_R_##bits, b_form, b_pitch}, c, c_pitch);                               \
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
  cublasStatus_t Prefix##syrk_v2(Handle handle, cublasFillMode_t triangle, Form form, int n,       \
                                 int k, const T* alpha, const T* a, int a_pitch, const T* beta,    \
                                 T* c, int c_pitch) {                                              \
    return syrk<prefix##syrk>(#Prefix "syrk", handle, triangle, form, n, k, {handle, alpha}, a,    \
                              a_pitch, {handle, beta}, c, c_pitch);                                \
  }
SIM_BLAS(float, 32F, cublasS, cblas_s, s)
SIM_BLAS(double, 64F, cublasD, cblas_d, d)

#define SIM_GEMM(T, bits, Prefix)                                                                  \
  cublasStatus_t Prefix##gemm(Handle handle, Form a_form, Form b_form, int m, int n, int k,        \
                              const T* alpha, const T* a, int a_pitch, const T* b, int b_pitch,    \
                              const T* beta, T* c, int c_pitch) {                                  \
    return gemm(#Prefix "gemm", handle, m, n, k, alpha, {a, CUDA_R_##bits, a_form, a_pitch},       \
                {b, CUDA_R_##bits, b_form, b_pitch}, beta, {c, CUDA_R_##bits, m, n, c_pitch},      \
                CUBLAS_COMPUTE_##bits);                                                            \
  }                                                                                                \
  cublasStatus_t Prefix##gemmStridedBatched(                                                       \
      Handle handle, Form a_form, Form b_form, int m, int n, int k, const T* alpha, const T* a,    \
      int a_pitch, long long a_stride, const T* b, int b_pitch, long long b_stride, const T* beta, \
      T* c, int c_pitch, long long c_stride, int count) {                                          \
    return gemm(#Prefix "gemmStridedBatched", handle, m, n, k, alpha,                              \
                {a, CUDA_R_##bits, a_form, a_pitch}, {b, CUDA_R_##bits, b_form, b_pitch}, beta,    \
                {c, CUDA_R_##bits, m, n, c_pitch}, CUBLAS_COMPUTE_##bits,                          \
                {count, a_stride, b_stride, c_stride});                                            \
  }
SIM_GEMM(__half, 16F, cublasH)
SIM_GEMM(float, 32F, cublasS)
SIM_GEMM(double, 64F, cublasD)

// The algorithm only affects speed.
cublasStatus_t cublasGemmEx(Handle handle, Form a_form, Form b_form, int m, int n, int k,
                            const void* alpha, const void* a, cudaDataType a_type, int a_pitch,
                            const void* b, cudaDataType b_type, int b_pitch, const void* beta,
                            void* c, cudaDataType c_type, int c_pitch,
                            cublasComputeType_t computation, cublasGemmAlgo_t /*algorithm*/) {
  return gemm(__func__, handle, m, n, k, alpha, {a, a_type, a_form, a_pitch},
              {b, b_type, b_form, b_pitch}, beta, {c, c_type, m, n, c_pitch}, computation);
}

cublasStatus_t cublasGemmStridedBatchedEx(Handle handle, Form a_form, Form b_form, int m, int n,
                                          int k, const void* alpha, const void* a,
                                          cudaDataType a_type, int a_pitch, long long a_stride,
                                          const void* b, cudaDataType b_type, int b_pitch,
                                          long long b_stride, const void* beta, void* c,
                                          cudaDataType c_type, int c_pitch, long long c_stride,
                                          int count, cublasComputeType_t computation,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return gemm(__func__, handle, m, n, k, alpha, {a, a_type, a_form, a_pitch},
              {b, b_type, b_form, b_pitch}, beta, {c, c_type, m, n, c_pitch}, computation,
              {count, a_stride, b_stride, c_stride});
}
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)
