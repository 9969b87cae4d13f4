// The runtime's functions that only affect speed or a profiler. There are no caches here, managed
// memory never moves, and the one pool keeps nothing back, so they change nothing.
#include "common/simulator/api/api.hpp"

#define SIM_IGNORED(name, ...) \
  extern "C" cudaError_t name(__VA_ARGS__) { return sim::api(__func__); }

SIM_IGNORED(cudaSetDeviceFlags, unsigned)
SIM_IGNORED(cudaDeviceSetCacheConfig, cudaFuncCache)
SIM_IGNORED(cudaFuncSetCacheConfig, const void*, cudaFuncCache)
SIM_IGNORED(cudaStreamAttachMemAsync, cudaStream_t, void*, std::size_t, unsigned)
SIM_IGNORED(cudaStreamSetAttribute, cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue*)
SIM_IGNORED(cudaCtxResetPersistingL2Cache, void)
SIM_IGNORED(cudaDeviceSetSharedMemConfig, cudaSharedMemConfig)
SIM_IGNORED(cudaMemPoolSetAttribute, cudaMemPool_t, cudaMemPoolAttr, void*)
SIM_IGNORED(cudaMemPoolTrimTo, cudaMemPool_t, std::size_t)
SIM_IGNORED(cudaProfilerStart, void)
SIM_IGNORED(cudaProfilerStop, void)
#if CUDART_VERSION >= 13000
SIM_IGNORED(cudaMemPrefetchAsync, const void*, std::size_t, cudaMemLocation, unsigned, cudaStream_t)
SIM_IGNORED(cudaMemAdvise, const void*, std::size_t, cudaMemoryAdvise, cudaMemLocation)
#else
SIM_IGNORED(cudaMemPrefetchAsync, const void*, std::size_t, int, cudaStream_t)
SIM_IGNORED(cudaMemAdvise, const void*, std::size_t, cudaMemoryAdvise, int)
#endif
