// The runtime's functions that describe the card.
#include "common/simulator/runtime/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

using namespace sim;

namespace {

void require_device(int number) {
  if (number != 0) throw Refusal{cudaErrorInvalidDevice, "there is only device 0"};
}

cudaDeviceProp properties() {
  const Width width = device().card.width;
  cudaDeviceProp card{};
  std::strncpy(card.name, "CUDA Workbook simulator", sizeof card.name);
  card.major = device().card.architecture / 10;
  card.minor = device().card.architecture % 10;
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
  card.memoryPoolsSupported = card.cooperativeLaunch = card.hostRegisterSupported = 1;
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
      {cudaDevAttrHostRegisterSupported, card.hostRegisterSupported},
      {cudaDevAttrReservedSharedMemoryPerBlock, card.reservedSharedMemPerBlock},
      {cudaDevAttrIntegrated, card.integrated},
      {cudaDevAttrKernelExecTimeout, 0},
      {cudaDevAttrClockRate, 1'000'000},  // kHz
      {cudaDevAttrMemoryClockRate, 5'000'000}};
  const auto found = values.find(attribute);
  if (found == values.end()) throw Unsupported{fmt::format("device attribute {}", int{attribute})};
  return static_cast<int>(found->second);
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return api(__func__, [&] { *count = 1; });
}

cudaError_t cudaGetDevice(int* number) {
  return api(__func__, [&] { *number = 0; });
}

cudaError_t cudaSetDevice(int number) {
  return api(__func__, [&] { require_device(number); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int number) {
  return api(__func__, [&] {
    require_device(number);
    *card = properties();
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number) {
  return api(__func__, [&] {
    require_device(number);
    *value = attribute_value(attribute);
  });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api(__func__, [&] { *version = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [] {
    device().captures.refuse_wait_for_device();
    device().queue.finish_everything();
  });
}

cudaError_t cudaDeviceReset() {
  api(__func__, [] {
    if (const auto* older = device().resources.from_earlier_period()) {
      report(
          {Severity::fatal, "device-reset",
           fmt::format("cudaDeviceReset destroys {} that was made before this call", older->what),
           host_trace()});
    }
    device().queue.finish_everything();
  });
  return device().queue.sticky_error = last_error = cudaSuccess;
}
