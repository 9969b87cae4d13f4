// The C++ forms of runtime functions that cuda_runtime.h offers to nvcc alone.
#pragma once

#include <cuda_runtime.h>

#include <utility>

template <typename T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* source, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void*)&symbol, source, bytes, offset, kind);
}

template <typename T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* source, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync((const void*)&symbol, source, bytes, offset, kind, stream);
}

template <typename T>
cudaError_t cudaMemcpyFromSymbol(void* target, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(target, (const void*)&symbol, bytes, offset, kind);
}

template <typename T>
cudaError_t cudaMemcpyFromSymbolAsync(void* target, const T& symbol, size_t bytes,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(target, (const void*)&symbol, bytes, offset, kind, stream);
}

template <typename T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  return cudaGetSymbolAddress(address, (const void*)&symbol);
}

template <typename T>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
  return cudaFuncGetAttributes(attributes, (const void*)kernel);
}

template <typename T>
cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}

template <typename T>
cudaError_t cudaFuncSetCacheConfig(T* /*kernel*/, cudaFuncCache /*preference*/) {
  return cudaSuccess;
}

// More specialised than the toolkit's template, which would lose the types of the parameters.
template <typename... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  [&]<size_t... i>(std::index_sequence<i...>) {
    kernel(*static_cast<Parameters*>(arguments[i])...);
  }(std::index_sequence_for<Parameters...>());
  sim::launch(grid, block, shared_bytes, stream);
  return cudaPeekAtLastError();
}

namespace sim {

template <typename... Parameters, typename... Arguments>
cudaError_t launch_as_configured(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                                 Arguments&&... arguments) {
  if (config->numAttrs != 0) unsupported("launch attributes");
  kernel(std::forward<Arguments>(arguments)...);
  launch(config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream);
  return cudaPeekAtLastError();
}

}  // namespace sim

#define cudaLaunchKernelEx sim::launch_as_configured
