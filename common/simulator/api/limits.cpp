// The device's limits. Those of the stack and the heap hold, and the rest are only remembered.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr std::size_t most_stack_bytes = 512 << 10;
constexpr std::size_t stack_alignment = 16;
constexpr std::size_t widest_fetch = 128;

struct OtherLimits {
  std::map<cudaLimit, std::size_t> values{{cudaLimitPrintfFifoSize, 1 << 20},
                                          {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                          {cudaLimitMaxL2FetchGranularity, 64},
                                          {cudaLimitPersistingL2CacheSize, 0}};
};

std::size_t& other_limit(cudaLimit limit) {
  auto& values = until_reset<OtherLimits>().values;
  refuse_if(limit == cudaLimitDevRuntimeSyncDepth, "a kernel can no longer wait for its children",
            cudaErrorUnsupportedLimit);
  refuse_if(!values.contains(limit), "there is no such limit");
  return values[limit];
}

}  // namespace

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return api(__func__, [&] {
    given(value) = limit == cudaLimitStackSize        ? driver().info().stack_bytes
                   : limit == cudaLimitMallocHeapSize ? driver().info().heap_bytes
                                                      : other_limit(limit);
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return api(__func__, [&] {
    driver().refuse_in_capture(std::nullopt);
    if (limit == cudaLimitStackSize) {
      refuse_if(value > most_stack_bytes, "a thread cannot have so large a stack");
      driver().wait(std::nullopt);
      return driver().set_stack_size(value + -value % stack_alignment);
    }
    if (limit == cudaLimitMallocHeapSize) {
      refuse_if(driver().info().has_used_heap, "a kernel has used the heap already");
      return driver().set_heap_size(value);
    }
    refuse_if(limit == cudaLimitMaxL2FetchGranularity && value > widest_fetch,
              "the cache fetches at most 128 bytes");
    other_limit(limit) = value;
  });
}
