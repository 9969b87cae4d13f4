// The runtime's functions that ask about a kernel.
#include "common/simulator/runtime/device.hpp"
#include "common/simulator/runtime/launches.hpp"

using namespace sim;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api(__func__, [&] {
    Program& program = device().program;
    const Kernel& kernel = program.kernel(function);
    *attributes = {};
    attributes->maxThreadsPerBlock = static_cast<int>(kernel.max_block_size);
    attributes->sharedSizeBytes = kernel.static_shared_bytes;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(function));
    attributes->numRegs = 32;  // PTX does not say
    attributes->ptxVersion = program.load(*program.function(function).object).syntax().architecture;
    attributes->binaryVersion = device().card.architecture;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&] {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    Program& program = device().program;
    if (value < 0 || value + program.kernel(function).static_shared_bytes > most_shared_bytes) {
      throw Refusal{cudaErrorInvalidValue, "no card has that much shared memory"};
    }
    program.function(function).most_dynamic_shared_bytes = value;
  });
}

// The other occupancy functions are templates in the toolkit's header that call this one.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int block_size,
                                                                   std::size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  return api(__func__, [&] {
    if (block_size <= 0) throw Refusal{cudaErrorInvalidValue, "the block has no threads"};
    const Kernel& kernel = device().program.kernel(function);
    const bool can_launch = std::cmp_less_equal(block_size, kernel.max_block_size) &&
                            shared_bytes <= dynamic_shared_limit(function);
    *blocks = can_launch ? occupancy(device().card.width, block_size,
                                     kernel.static_shared_bytes + shared_bytes)
                         : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                shared_bytes, 0);
}
