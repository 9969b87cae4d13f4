#include "common/profiler/occupancy.hpp"

#include <cuda_occupancy.h>

#include <stdexcept>

namespace profile {

Occupancy occupancy_of(const Architecture& architecture, const Resources& resources, int block_size,
                       std::size_t dynamic_shared_bytes) {
  cudaOccDeviceProp card;
  card.computeMajor = architecture.number / 10;
  card.computeMinor = architecture.number % 10;
  card.maxThreadsPerBlock = 1024;
  card.maxThreadsPerMultiprocessor = architecture.most_threads;
  card.regsPerBlock = card.regsPerMultiprocessor = 65'536;
  card.warpSize = 32;
  card.numSms = 1;
  card.sharedMemPerBlock = 48 << 10;
  card.sharedMemPerMultiprocessor = static_cast<std::size_t>(architecture.shared_bytes);
  card.reservedSharedMemPerBlock = architecture.number >= 80 ? 1024 : 0;
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor - card.reservedSharedMemPerBlock;

  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = card.maxThreadsPerBlock;
  kernel.numRegs = resources.registers;
  kernel.sharedSizeBytes = resources.shared_bytes;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = dynamic_shared_bytes;
  kernel.numBlockBarriers = 1;

  const cudaOccDeviceState state;
  cudaOccResult result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, block_size,
                                              dynamic_shared_bytes) != CUDA_OCC_SUCCESS)
    throw std::runtime_error("this toolkit cannot work out the occupancy on that card");
  const unsigned factors = result.limitingFactors;
  return {result.activeBlocksPerMultiprocessor, (block_size + 31) / 32,
          architecture.most_threads / 32,
          (factors & OCC_LIMIT_WARPS) != 0           ? "warps"
          : (factors & OCC_LIMIT_REGISTERS) != 0     ? "registers"
          : (factors & OCC_LIMIT_SHARED_MEMORY) != 0 ? "shared memory"
                                                     : "the number of blocks"};
}

}  // namespace profile
