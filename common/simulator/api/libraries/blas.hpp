// How a call of cuBLAS becomes work in a stream, which the host's BLAS does.
#pragma once

#include <cublas_v2.h>

#include <cstring>

#include "common/simulator/api/api.hpp"

struct cublasContext {  // NOLINT(readability-identifier-naming): what a cublasHandle_t points to
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace sim {

// Columns of elements, `pitch` elements apart. A vector is one row.
template <typename T>
struct Matrix {
  T* start;
  int rows;
  int columns;
  int pitch;

  Pitched side() const { return {start, pitch * sizeof(T)}; }
  Box box() const { return {rows * sizeof(T), static_cast<std::size_t>(columns)}; }
};

// Gives each operand's real place in the host's memory, and tells the observers of the access.
class BlasCall {
 public:
  BlasCall(const LibraryCall::Locate& locate, bool is_running)
      : locate_(locate), is_running_(is_running) {}

  template <typename T>
  T* reads(const Matrix<T>& matrix) const {
    return locate(matrix, false);
  }
  template <typename T>
  T* writes(const Matrix<T>& matrix) const {
    return locate(matrix, true);
  }
  template <typename T>
  T* updates(const Matrix<T>& matrix, bool needs_old_values = true) const {
    if (needs_old_values) reads(matrix);
    return writes(matrix);
  }

  bool is_running() const { return is_running_; }  // otherwise the operands are only checked

 private:
  template <typename T>
  T* locate(const Matrix<T>& matrix, bool is_written) const {
    if (matrix.rows < 0 || matrix.columns < 0 || matrix.pitch < std::max(matrix.rows, 1)) {
      throw ApiError{cudaErrorInvalidValue,
                     "a size is negative, or a leading dimension is too small"};
    }
    return reinterpret_cast<T*>(locate_(matrix.side(), matrix.box(), is_written));
  }

  const LibraryCall::Locate& locate_;
  bool is_running_;
};

// An alpha or a beta: read now if it is the host's, and in the stream if it is the device's.
template <typename T>
class Scalar {
 public:
  Scalar(cublasHandle_t handle, const T* pointer)
      : Scalar(handle != nullptr && handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE, pointer) {}
  Scalar(bool is_on_device, const T* pointer) : pointer_(pointer) {
    if (!is_on_device && pointer != nullptr) std::memcpy(&value_.emplace(), pointer, sizeof(T));
  }

  T value(const BlasCall& call) const {
    return value_ ? *value_ : *call.reads(Matrix<const T>{pointer_, 1, 1, 1});
  }

 private:
  const T* pointer_;
  std::optional<T> value_;
};

// Runs the body of a function that has no handle, or of one that has.
cublasStatus_t blas_api(const char* name, const std::function<void()>& body);
cublasStatus_t blas_api(const char* name, cublasHandle_t handle, const std::function<void()>& body);

// `body` is called at once to check the operands, and later in the stream to do the work.
using BlasBody = std::function<void(const BlasCall&)>;
void submit_blas(const char* name, cudaStream_t stream, const BlasBody& body);
cublasStatus_t call_blas(const char* name, cublasHandle_t handle, const BlasBody& body,
                         bool waits = false);

inline bool is_transposed(cublasOperation_t form) {
  require_between(form, CUBLAS_OP_N, CUBLAS_OP_C, "its cublasOperation_t is not valid");
  return form != CUBLAS_OP_N;
}

}  // namespace sim
