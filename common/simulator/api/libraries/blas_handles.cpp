// cuBLAS's handles and copies.
#include "common/simulator/api/libraries/blas.hpp"

using namespace sim;

namespace {

struct BlasStatus {
  cublasStatus_t status;
  const char* name;
  const char* description;
};

const BlasStatus& text_of(cublasStatus_t status) {
#define SIM_STATUS(name, description)                         \
  {                                                           \
    CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, description \
  }
  static constexpr BlasStatus rows[]{
      SIM_STATUS(SUCCESS, "success"),
      SIM_STATUS(NOT_INITIALIZED, "the library was not initialized"),
      SIM_STATUS(ALLOC_FAILED, "the resource allocation failed"),
      SIM_STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
      SIM_STATUS(ARCH_MISMATCH,
                 "the function requires an architectural feature absent from the device"),
      SIM_STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
      SIM_STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
      SIM_STATUS(INTERNAL_ERROR, "an internal operation failed"),
      SIM_STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
      SIM_STATUS(LICENSE_ERROR, "the license check failed")};
#undef SIM_STATUS
  static constexpr BlasStatus unknown{{}, "unrecognized status", "unrecognized status"};
  const auto* found = std::ranges::find(rows, status, &BlasStatus::status);
  return found == std::end(rows) ? unknown : *found;
}

cublasStatus_t copy(const char* name, int rows, int columns, int size, const void* source,
                    int source_pitch, void* target, int target_pitch, cudaMemcpyKind kind) {
  const cublasStatus_t status = blas_api(name, [&] {
    refuse_if(rows < 0 || columns < 0 || size <= 0 || source_pitch <= 0 || target_pitch <= 0,
              "a size is negative, or a step is not positive");
  });
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  const std::size_t bytes = size;
  const Copy request{name,
                     {target, target_pitch * bytes},
                     {source, source_pitch * bytes},
                     {rows * bytes, static_cast<std::size_t>(columns)},
                     kind};
  const auto copy_and_wait = [&] {
    driver().submit(std::nullopt, request);
    driver().wait(cudaStreamLegacy);
  };
  return api(name, copy_and_wait) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                 : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

cublasStatus_t sim::blas_api(const char* name, const std::function<void()>& body) {
  const cudaError_t earlier = last_error;
  const cudaError_t error = api(name, body);
  const cublasStatus_t status =
      error == cudaSuccess                         ? CUBLAS_STATUS_SUCCESS
      : error == cudaErrorInvalidResourceHandle    ? CUBLAS_STATUS_NOT_INITIALIZED
      : error == cudaErrorInvalidValue             ? CUBLAS_STATUS_INVALID_VALUE
      : error == cudaErrorNotSupported             ? CUBLAS_STATUS_NOT_SUPPORTED
      : error == cudaErrorStreamCaptureUnsupported ? CUBLAS_STATUS_INTERNAL_ERROR
                                                   : CUBLAS_STATUS_EXECUTION_FAILED;
  // The library checks its own arguments, and the runtime never hears of a bad one.
  if (status != CUBLAS_STATUS_EXECUTION_FAILED && status != CUBLAS_STATUS_INTERNAL_ERROR)
    last_error = earlier;
  return status;
}

cublasStatus_t sim::blas_api(const char* name, cublasHandle_t handle,
                             const std::function<void()>& body) {
  return blas_api(name, [&] {
    driver().require(ObjectKind::blas_handle, handle);
    body();
  });
}

void sim::submit_blas(const char* name, cudaStream_t stream, const BlasBody& body) {
  const auto run = [body](const auto& locate, bool is_running) { body({locate, is_running}); };
  driver().submit(stream, LibraryCall{name, run});
}

cublasStatus_t sim::call_blas(const char* name, cublasHandle_t handle, const BlasBody& body,
                              bool waits) {
  return blas_api(name, handle, [&] {
    submit_blas(name, handle->stream, body);
    if (waits) driver().wait(handle->stream);
  });
}

// NOLINTBEGIN(readability-identifier-naming)
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  const cudaError_t error = api("cublasCreate", [&] {
    driver().refuse_in_capture(std::nullopt);  // the real one allocates
    // It is never deleted, so a stale handle is recognised.
    create(handle, CallersObject{ObjectKind::blas_handle, new cublasContext});
  });
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return blas_api("cublasDestroy", [&] { driver().destroy(ObjectKind::blas_handle, handle); });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return blas_api("cublasSetStream", handle, [&] { handle->stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return blas_api("cublasGetStream", handle, [&] { given(stream) = handle->stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return blas_api("cublasSetPointerMode", handle, [&] {
    require_between(mode, CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE,
                    "there is no such mode");
    handle->pointer_mode = mode;
  });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return blas_api("cublasGetPointerMode", handle, [&] { given(mode) = handle->pointer_mode; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return blas_api(__func__, handle, [&] { handle->math_mode = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return blas_api(__func__, handle, [&] { given(mode) = handle->math_mode; });
}

const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).description; }

cublasStatus_t cublasSetVector(int n, int size, const void* source, int source_step, void* target,
                               int target_step) {
  return copy(__func__, 1, n, size, source, source_step, target, target_step,
              cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetVector(int n, int size, const void* source, int source_step, void* target,
                               int target_step) {
  return copy(__func__, 1, n, size, source, source_step, target, target_step,
              cudaMemcpyDeviceToHost);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* source,
                               int source_pitch, void* target, int target_pitch) {
  return copy(__func__, rows, columns, size, source, source_pitch, target, target_pitch,
              cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* source,
                               int source_pitch, void* target, int target_pitch) {
  return copy(__func__, rows, columns, size, source, source_pitch, target, target_pitch,
              cudaMemcpyDeviceToHost);
}
// NOLINTEND(readability-identifier-naming)
