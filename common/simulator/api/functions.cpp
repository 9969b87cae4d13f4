// The runtime's functions that ask about a kernel.
#include "common/simulator/api/api.hpp"
#include "common/simulator/driver/launches.hpp"

using namespace sim;

namespace {

int most_threads(const Kernel& kernel) {
  return std::min(static_cast<int>(kernel.max_block_size),
                  most_warps_with(kernel.registers) * warp_size);
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api(__func__, [&] {
    Registry& registry = device().registry;
    const Kernel& kernel = registry.kernel(function);
    *attributes = {};
    attributes->maxThreadsPerBlock = most_threads(kernel);
    attributes->sharedSizeBytes = kernel.static_shared_bytes;
    attributes->maxDynamicSharedSizeBytes =
        static_cast<int>(dynamic_shared_limit(device(), function));
    attributes->numRegs = kernel.registers;
    attributes->ptxVersion =
        registry.load(*registry.function(function).object).syntax().architecture;
    attributes->binaryVersion = device().card.architecture;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&] {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    Registry& registry = device().registry;
    if (value < 0 || value + registry.kernel(function).static_shared_bytes > most_shared_bytes) {
      throw ApiError{cudaErrorInvalidValue, "no card has that much shared memory"};
    }
    registry.function(function).most_dynamic_shared_bytes = value;
  });
}

// The other occupancy functions are templates in the toolkit's header that call this one.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int block_size,
                                                                   std::size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return api(__func__, [&] {
    if (block_size <= 0) throw ApiError{cudaErrorInvalidValue, "the block has no threads"};
    const Kernel& kernel = device().registry.kernel(function);
    const bool can_launch = block_size <= most_threads(kernel) &&
                            shared_bytes <= dynamic_shared_limit(device(), function);
    *blocks = can_launch ? occupancy(device().card.width, block_size,
                                     kernel.static_shared_bytes + shared_bytes, kernel.registers)
                         : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                shared_bytes, 0);
}
