// cuBLAS's handles and copies.
#include "common/simulator/api/libraries/blas.hpp"

using namespace sim;

namespace {

cublasStatus_t with_handle(const char* name, cublasHandle_t handle,
                           const std::function<void()>& body) {
  const cudaError_t error = api(name, [&] {
    driver().require(ObjectKind::blas_handle, handle);
    body();
  });
  return error == cudaSuccess                      ? CUBLAS_STATUS_SUCCESS
         : error == cudaErrorInvalidResourceHandle ? CUBLAS_STATUS_NOT_INITIALIZED
         : error == cudaErrorInvalidValue          ? CUBLAS_STATUS_INVALID_VALUE
                                                   : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t copy(const char* name, std::size_t rows, std::size_t columns,
                    std::size_t element_size, const void* source, int source_pitch, void* target,
                    int target_pitch, cudaMemcpyKind kind) {
  const Copy request{name,
                     {target, target_pitch * element_size},
                     {source, source_pitch * element_size},
                     {rows * element_size, columns},
                     kind};
  const auto copy_and_wait = [&] {
    driver().submit(std::nullopt, request);
    driver().wait(cudaStreamLegacy);
  };
  return api(name, copy_and_wait) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                 : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

cublasStatus_t sim::call_blas(const char* name, cublasHandle_t handle,
                              const std::function<void(const BlasCall&)>& body, bool waits) {
  return with_handle(name, handle, [&] {
    const auto run = [body](const auto& locate, bool is_running) { body({locate, is_running}); };
    driver().submit(handle->stream, LibraryCall{name, run});
    if (waits) driver().wait(handle->stream);
  });
}

// NOLINTBEGIN(readability-identifier-naming)
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  // It is never deleted, so a stale handle is recognised.
  const cudaError_t error =
      create("cublasCreate", handle, CallersObject{ObjectKind::blas_handle, new cublasContext});
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return with_handle("cublasDestroy", handle,
                     [&] { driver().destroy(ObjectKind::blas_handle, handle); });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return with_handle("cublasSetStream", handle, [&] { handle->stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return with_handle("cublasGetStream", handle, [&] { *stream = handle->stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return with_handle("cublasSetPointerMode", handle, [&] { handle->pointer_mode = mode; });
}

// A mode only allows less precision.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t /*mode*/) {
  return with_handle(__func__, handle, [] {});
}

const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS           ? "success"
         : status == CUBLAS_STATUS_NOT_INITIALIZED ? "the library was not initialized"
         : status == CUBLAS_STATUS_INVALID_VALUE
             ? "an unsupported value or parameter was passed to the function"
             : "the function failed to launch on the GPU";
}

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
