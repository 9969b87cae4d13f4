// The runtime's functions that only affect speed or a profiler. There are no caches here, and
// managed memory never moves, so they change nothing.
#include "common/simulator/api/api.hpp"

using sim::api;

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return api(__func__); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return api(__func__); }
cudaError_t cudaFuncSetCacheConfig(const void* /*kernel*/, cudaFuncCache /*preference*/) {
  return api(__func__);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* /*pointer*/,
                                     std::size_t /*bytes*/, unsigned /*flags*/) {
  return api(__func__);
}
cudaError_t cudaStreamSetAttribute(cudaStream_t /*stream*/, cudaStreamAttrID /*attribute*/,
                                   const cudaStreamAttrValue* /*value*/) {
  return api(__func__);
}
cudaError_t cudaCtxResetPersistingL2Cache() { return api(__func__); }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) { return api(__func__); }

// Not every toolkit has the header that declares these.
extern "C" cudaError_t cudaProfilerStart() {
  return api(__func__);
}  // NOLINT(readability-identifier-naming)
extern "C" cudaError_t cudaProfilerStop() {
  return api(__func__);
}  // NOLINT(readability-identifier-naming)

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void*, std::size_t, cudaMemLocation, unsigned,
                                 cudaStream_t) {
  return api(__func__);
}
cudaError_t cudaMemAdvise(const void*, std::size_t, cudaMemoryAdvise, cudaMemLocation) {
  return api(__func__);
}
#else
cudaError_t cudaMemPrefetchAsync(const void*, std::size_t, int, cudaStream_t) {
  return api(__func__);
}
cudaError_t cudaMemAdvise(const void*, std::size_t, cudaMemoryAdvise, int) { return api(__func__); }
#endif
