// cuBLAS's handles and copies.
#include "common/simulator/api/libraries/blas.hpp"

using namespace sim;

namespace {

cublasStatus_t with_handle(const char* name, cublasHandle_t handle,
                           const std::function<void()>& body) {
  const cudaError_t error = api(name, [&] {
    device().resources.require(handle, "cuBLAS handle");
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
    enqueue_copy(device(), request, nullptr, true);
    device().queue.finish(device().end_of(nullptr));
  };
  return api(name, copy_and_wait) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                 : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

cublasStatus_t sim::call_blas(const char* name, cublasHandle_t handle,
                              const std::function<void(const BlasCall&)>& body, bool waits) {
  return with_handle(name, handle, [&] {
    body(BlasCall(nullptr));
    const auto run = [body](const Operation& operation) {
      body(BlasCall(&operation));
      return 0.0;
    };
    device().enqueue(handle->stream, {operation_of(name), run, cudaGraphNodeTypeKernel});
    if (waits) device().queue.finish(device().end_of(handle->stream));
  });
}

// NOLINTBEGIN(readability-identifier-naming)
cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  const cudaError_t error = api("cublasCreate", [&] {
    static auto& handles =
        *new std::deque<cublasContext>;  // never shrinks, so a stale handle is recognised
    device().resources.acquire(*handle = &handles.emplace_back(), "a cuBLAS handle");
  });
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return with_handle("cublasDestroy", handle, [&] {
    device().resources.relinquish(handle);
    device().queue.finish_everything();
  });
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
