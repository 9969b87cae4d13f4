// The runtime's functions that describe the card.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr int clock_kilohertz = 1'000'000;
constexpr int memory_clock_kilohertz = 5'000'000;

void require_device(int number) {
  if (number != 0) throw ApiError{cudaErrorInvalidDevice, "there is only device 0"};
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
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor =
      device().card.architecture < 80 ? shared_bytes_of_sm_75 : most_shared_bytes;
  card.totalGlobalMem = device().card.memory_bytes;
  card.totalConstMem = 64 << 10;
  card.l2CacheSize = 4 << 20;
  card.memoryBusWidth = 256;
  card.asyncEngineCount = card.concurrentKernels = card.unifiedAddressing = 1;
  card.canMapHostMemory = card.managedMemory = card.concurrentManagedAccess = 1;
  card.memoryPoolsSupported = card.cooperativeLaunch = card.hostRegisterSupported = 1;
  card.streamPrioritiesSupported = card.globalL1CacheSupported = card.localL1CacheSupported = 1;
  card.computePreemptionSupported = 1;
  card.memPitch = INT32_MAX;
  card.textureAlignment = card.surfaceAlignment = 512;
  card.texturePitchAlignment = 32;
  card.maxTexture1D = card.maxTexture2D[0] = 1 << 17;
  card.maxTexture2D[1] = 1 << 16;
  std::ranges::fill(card.maxTexture3D, 1 << 14);
  card.persistingL2CacheMaxSize = card.l2CacheSize / 2;
  card.accessPolicyMaxWindowSize = 128 << 20;
#if CUDART_VERSION < 13000
  card.clockRate = clock_kilohertz;
  card.memoryClockRate = memory_clock_kilohertz;
  card.deviceOverlap = 1;
#endif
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
      {cudaDevAttrStreamPrioritiesSupported, card.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, card.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, card.localL1CacheSupported},
      {cudaDevAttrComputePreemptionSupported, card.computePreemptionSupported},
      {cudaDevAttrMaxPitch, card.memPitch},
      {cudaDevAttrTextureAlignment, card.textureAlignment},
      {cudaDevAttrTexturePitchAlignment, card.texturePitchAlignment},
      {cudaDevAttrMaxTexture1DWidth, card.maxTexture1D},
      {cudaDevAttrMaxTexture2DWidth, card.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, card.maxTexture2D[1]},
      {cudaDevAttrMaxTexture3DWidth, card.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, card.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, card.maxTexture3D[2]},
      {cudaDevAttrMaxTexture1DLinearWidth, 1 << 28},
      {cudaDevAttrMaxPersistingL2CacheSize, card.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, card.accessPolicyMaxWindowSize},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrClockRate, clock_kilohertz},
      {cudaDevAttrMemoryClockRate, memory_clock_kilohertz}};
  const auto found = values.find(attribute);
  // The rest are features that this card is without, and modes whose default is 0.
  return found == values.end() ? 0 : static_cast<int>(found->second);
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

cudaError_t cudaChooseDevice(int* number, const cudaDeviceProp* /*wishes*/) {
  return cudaGetDevice(number);
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int number, int peer) {
  return api(__func__, [&] {
    require_device(number | peer);
    *can = 0;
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
      device().report(
          {Severity::fatal, Code::device_reset,
           fmt::format("cudaDeviceReset destroys {} that was made before this call", older->what),
           host_trace()});
    }
    device().queue.finish_everything();
    device().resources = {};
  });
  return device().queue.sticky_error = last_error = cudaSuccess;
}
