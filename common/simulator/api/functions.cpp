// The runtime's functions that ask about a kernel.
#include "common/simulator/api/api.hpp"

using namespace sim;

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api(__func__, [&] { *attributes = driver().kernel(function).attributes; });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&] {
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
      driver().set_dynamic_shared_limit(function, value);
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
    const cudaFuncAttributes kernel = driver().kernel(function).attributes;
    const bool can_launch = block_size <= kernel.maxThreadsPerBlock &&
                            std::cmp_less_equal(shared_bytes, kernel.maxDynamicSharedSizeBytes);
    *blocks = can_launch ? occupancy(driver().info().card.width, block_size,
                                     kernel.sharedSizeBytes + shared_bytes, kernel.numRegs)
                         : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, block_size,
                                                                shared_bytes, 0);
}
