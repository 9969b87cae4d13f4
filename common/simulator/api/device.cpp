// The runtime's functions that describe the card.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "common/simulator/api/resources.hpp"
#include "common/simulator/runtime/block.hpp"
#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/limits.hpp"
#include "common/simulator/runtime/queue.hpp"

using namespace sim;

namespace {

Width width = small_card;

void require_device(int device) {
  if (device != 0) throw Refusal{cudaErrorInvalidDevice, "there is only device 0"};
}

cudaDeviceProp properties() {
  cudaDeviceProp card{};
  std::strncpy(card.name, "CUDA Workbook simulator", sizeof card.name);
  card.major = 7;
  card.minor = 5;
  card.multiProcessorCount = width.multiprocessors;
  card.warpSize = warp_size;
  card.maxThreadsPerBlock = card.maxThreadsDim[0] = card.maxThreadsDim[1] = max_block_size;
  card.maxThreadsDim[2] = max_block_depth;
  card.maxGridSize[0] = max_grid_width;
  card.maxGridSize[1] = card.maxGridSize[2] = max_grid_height;
  card.maxThreadsPerMultiProcessor = width.threads_per_multiprocessor;
  card.maxBlocksPerMultiProcessor = width.blocks_per_multiprocessor;
  card.regsPerBlock = card.regsPerMultiprocessor = 65536;
  card.sharedMemPerBlock = default_shared_bytes;
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor = most_shared_bytes;
  card.totalGlobalMem = device_memory_bytes;
  card.totalConstMem = 64 << 10;
  card.l2CacheSize = 4 << 20;
  card.memoryBusWidth = 256;
  card.asyncEngineCount = card.concurrentKernels = card.unifiedAddressing = 1;
  card.canMapHostMemory = card.managedMemory = card.concurrentManagedAccess = 1;
  card.memoryPoolsSupported = 1;
  return card;
}

int attribute_value(cudaDeviceAttr attribute) {
  const cudaDeviceProp card = properties();
  const std::map<cudaDeviceAttr, std::size_t> values{
      {cudaDevAttrComputeCapabilityMajor, card.major},
      {cudaDevAttrComputeCapabilityMinor, card.minor},
      {cudaDevAttrMultiProcessorCount, card.multiProcessorCount},
      {cudaDevAttrWarpSize, card.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, card.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, card.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, card.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, card.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, card.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, card.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, card.maxGridSize[2]},
      {cudaDevAttrMaxThreadsPerMultiProcessor, card.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, card.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxRegistersPerBlock, card.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, card.regsPerMultiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, card.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.sharedMemPerMultiprocessor},
      {cudaDevAttrTotalConstantMemory, card.totalConstMem},
      {cudaDevAttrL2CacheSize, card.l2CacheSize},
      {cudaDevAttrGlobalMemoryBusWidth, card.memoryBusWidth},
      {cudaDevAttrAsyncEngineCount, card.asyncEngineCount},
      {cudaDevAttrConcurrentKernels, card.concurrentKernels},
      {cudaDevAttrUnifiedAddressing, card.unifiedAddressing},
      {cudaDevAttrCanMapHostMemory, card.canMapHostMemory},
      {cudaDevAttrManagedMemory, card.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, card.concurrentManagedAccess},
      {cudaDevAttrMemoryPoolsSupported, card.memoryPoolsSupported},
      {cudaDevAttrCooperativeLaunch, card.cooperativeLaunch},
      {cudaDevAttrIntegrated, card.integrated},
      {cudaDevAttrKernelExecTimeout, 0},
      {cudaDevAttrClockRate, 1'000'000},  // kHz
      {cudaDevAttrMemoryClockRate, 5'000'000}};
  const auto found = values.find(attribute);
  if (found == values.end())
    unsupported(fmt::format("device attribute {}", int{attribute}).c_str());
  return static_cast<int>(found->second);
}

}  // namespace

void sim::present_large_card() { width = large_card; }

cudaError_t cudaGetDeviceCount(int* count) {
  return api(__func__, [&] { *count = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return api(__func__, [&] { *device = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return api(__func__, [&] { require_device(device); });
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return api(__func__); }

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return api(__func__); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int device) {
  return api(__func__, [&] {
    require_device(device);
    *card = properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api(__func__, [&] {
    require_device(device);
    *value = attribute_value(attribute);
  });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api(__func__, [&] { *version = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [] {
    refuse_during_capture();
    finish_everything();
  });
}

cudaError_t cudaDeviceReset() {
  check_reset();
  finish_everything();
  sticky_error = last_error = cudaSuccess;
  return api(__func__);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  return api(__func__, [&] {
    *attributes = {};
    attributes->maxThreadsPerBlock = max_block_size;
    // This cannot tell which kernel is meant, so a launch must accept all that it promises.
    granted_shared_bytes = std::max(granted_shared_bytes, default_shared_bytes);
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(granted_shared_bytes);
    attributes->numRegs = 32;
  });
}

cudaError_t cudaFuncSetAttribute(const void* /*kernel*/, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&] {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    const auto bytes = static_cast<std::size_t>(value);
    if (bytes > most_shared_bytes) {
      throw Refusal{cudaErrorInvalidValue, "no card has that much shared memory"};
    }
    granted_shared_bytes = std::max(granted_shared_bytes, bytes);
  });
}

// The other occupancy functions are templates in the toolkit's header that call this one.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* /*kernel*/,
                                                                   int block_size,
                                                                   std::size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return api(__func__, [&] {
    if (block_size <= 0) throw Refusal{cudaErrorInvalidValue, "the block has no threads"};
    const int warps = (block_size + warp_size - 1) / warp_size;
    *blocks = std::min(
        {width.blocks_per_multiprocessor, width.threads_per_multiprocessor / warp_size / warps,
         static_cast<int>(most_shared_bytes / std::max<std::size_t>(shared_bytes, 1))});
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_size,
                                                                shared_bytes, 0);
}
