// The runtime's functions that describe the card, and those for the whole device.
#include <map>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr int clock_kilohertz = 1'000'000;
constexpr int memory_clock_kilohertz = 5'000'000;

// Most of a card's figures are both a property and an attribute. The attributes that are left out
// are features that this card is without, and modes whose default is 0.
struct Description {
  cudaDeviceProp properties{};
  std::map<cudaDeviceAttr, int> attributes{{cudaDevAttrMaxTexture1DLinearWidth, 1 << 28},
                                           {cudaDevAttrGpuOverlap, 1},
                                           {cudaDevAttrClockRate, clock_kilohertz},
                                           {cudaDevAttrMemoryClockRate, memory_clock_kilohertz}};
};

Description description_of(int number) {
  require_device(number);
  const auto [architecture, width, memory_bytes] = driver().info().card;
  const hardware::Architecture& limits = width.spec->architecture;
  Description description;
  description.attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio] =
      static_cast<int>(limits.float_rate / limits.double_rate);
  cudaDeviceProp& card = description.properties;
  const auto set = [&](auto& property, cudaDeviceAttr attribute, std::size_t value) {
    description.attributes[attribute] = property = value;
  };
  set(card.major, cudaDevAttrComputeCapabilityMajor, architecture / 10);
  set(card.minor, cudaDevAttrComputeCapabilityMinor, architecture % 10);
  set(card.multiProcessorCount, cudaDevAttrMultiProcessorCount, width.multiprocessors);
  set(card.warpSize, cudaDevAttrWarpSize, warp_size);
  set(card.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock, max_block_size);
  set(card.maxThreadsDim[0], cudaDevAttrMaxBlockDimX, max_block_size);
  set(card.maxThreadsDim[1], cudaDevAttrMaxBlockDimY, max_block_size);
  set(card.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ, max_block_depth);
  set(card.maxGridSize[0], cudaDevAttrMaxGridDimX, max_grid_width);
  set(card.maxGridSize[1], cudaDevAttrMaxGridDimY, max_grid_height);
  set(card.maxGridSize[2], cudaDevAttrMaxGridDimZ, max_grid_height);
  set(card.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor,
      limits.most_threads);
  set(card.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor, limits.most_blocks);
  set(card.regsPerBlock, cudaDevAttrMaxRegistersPerBlock, 65536);
  set(card.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor, 65536);
  set(card.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock, default_shared_bytes);
  set(card.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin,
      limits.most_shared_bytes());
  set(card.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
      static_cast<std::size_t>(limits.shared_bytes));
  set(card.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock,
      limits.reserved_shared_bytes());
  set(card.totalConstMem, cudaDevAttrTotalConstantMemory, 64 << 10);
  set(card.l2CacheSize, cudaDevAttrL2CacheSize, 4 << 20);
  set(card.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth, 256);
  set(card.asyncEngineCount, cudaDevAttrAsyncEngineCount, 1);
  set(card.concurrentKernels, cudaDevAttrConcurrentKernels, 1);
  set(card.unifiedAddressing, cudaDevAttrUnifiedAddressing, 1);
  set(card.canMapHostMemory, cudaDevAttrCanMapHostMemory, 1);
  set(card.managedMemory, cudaDevAttrManagedMemory, 1);
  set(card.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess, 1);
  set(card.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported, 1);
  set(card.cooperativeLaunch, cudaDevAttrCooperativeLaunch, 1);
  set(card.clusterLaunch, cudaDevAttrClusterLaunch, architecture >= first_with_clusters ? 1 : 0);
  set(card.hostRegisterSupported, cudaDevAttrHostRegisterSupported, 1);
  set(card.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported, 1);
  set(card.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported, 1);
  set(card.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported, 1);
  set(card.computePreemptionSupported, cudaDevAttrComputePreemptionSupported, 1);
  set(card.memPitch, cudaDevAttrMaxPitch, INT32_MAX);
  set(card.textureAlignment, cudaDevAttrTextureAlignment, 512);
  set(card.surfaceAlignment, cudaDevAttrSurfaceAlignment, 512);
  set(card.texturePitchAlignment, cudaDevAttrTexturePitchAlignment, 32);
  set(card.maxTexture1D, cudaDevAttrMaxTexture1DWidth, 1 << 17);
  set(card.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth, 1 << 17);
  set(card.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight, 1 << 16);
  set(card.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth, 1 << 14);
  set(card.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight, 1 << 14);
  set(card.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth, 1 << 14);
  set(card.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize, card.l2CacheSize / 2);
  set(card.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize, 128 << 20);
  fmt::format("CUDA Workbook simulator ({})", width.spec->name)
      .copy(card.name, sizeof card.name - 1);
  card.totalGlobalMem = memory_bytes;
#if CUDART_VERSION < 13000
  card.clockRate = clock_kilohertz;
  card.memoryClockRate = memory_clock_kilohertz;
  card.deviceOverlap = 1;
#endif
  return description;
}

}  // namespace

cudaDeviceProp sim::properties_of(int device) { return description_of(device).properties; }

int sim::attribute_of(int device, cudaDeviceAttr attribute) {
  Description description = description_of(device);
  refuse_if(attribute <= 0 || attribute >= cudaDevAttrMax, "there is no such attribute");
  return description.attributes[attribute];
}

cudaError_t cudaGetDeviceCount(int* count) {
  return api_without_device(__func__, [&] { given(count) = 1; });
}

cudaError_t cudaGetDevice(int* number) {
  return api_without_device(__func__, [&] { given(number) = 0; });
}

cudaError_t cudaSetDevice(int number) {
  return api_without_device(__func__, [&] { require_device(number); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int number) {
  return api_without_device(__func__, [&] { given(card) = properties_of(number); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number) {
  return api_without_device(__func__, [&] { given(value) = attribute_of(number, attribute); });
}

cudaError_t cudaChooseDevice(int* number, const cudaDeviceProp* wishes) {
  return api_without_device(__func__, [&] {
    given(wishes);
    given(number) = 0;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int number, int peer) {
  return api_without_device(__func__, [&] {
    require_device(number);
    require_device(peer);
    given(can) = 0;
  });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api_without_device(__func__, [&] { given(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [] { driver().wait(std::nullopt); });
}

cudaError_t cudaDeviceReset() { return driver().reset(); }
