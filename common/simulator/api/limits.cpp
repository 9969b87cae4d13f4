// The runtime's functions for limits and memory pools.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

// Only the heap's size changes anything: a thread's stack here is large, and printf has no buffer.
std::size_t& limit_of(cudaLimit limit) {
  static auto& limits = *new std::map<cudaLimit, std::size_t>{{cudaLimitStackSize, 1024},
                                                              {cudaLimitPrintfFifoSize, 1 << 20},
                                                              {cudaLimitMallocHeapSize, 8 << 20}};
  return limits[limit];
}

}  // namespace

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return api(__func__, [&] { *value = limit_of(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return api(__func__, [&] {
    if (limit == cudaLimitMallocHeapSize)
      device().context.heap_bytes_left = std::min(value, device().card.memory_bytes);
    limit_of(limit) = value;
  });
}

// There is one pool, and it keeps nothing back.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int /*device*/) {
  return api(__func__, [&] { *pool = reinterpret_cast<cudaMemPool_t>(&device()); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int number) {
  return cudaDeviceGetDefaultMemPool(pool, number);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return api(__func__);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, std::size_t /*bytes*/) {
  return api(__func__);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, stream);
}
