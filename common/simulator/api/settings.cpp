// The runtime's settings for the device that only affect speed or a profiler. There are no caches
// here, so they are only checked and remembered.
#include <bit>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

struct Settings {
  unsigned flags = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
};

void set_device_flags(unsigned flags) {
  require_flags(flags, cudaDeviceMask);
  refuse_if(std::popcount(flags & cudaDeviceScheduleMask) > 1, "it is given two scheduling flags");
  until_reset<Settings>().flags = flags;
}

void require_cache_config(cudaFuncCache cache) {
  require_between(cache, cudaFuncCachePreferNone, cudaFuncCachePreferEqual,
                  "there is no such preference");
}

void require_bank_size(cudaSharedMemConfig banks) {
  require_between(banks, cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeEightByte,
                  "there is no such size of bank");
}

}  // namespace

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&] { set_device_flags(flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api(__func__, [&] { given(flags) = until_reset<Settings>().flags | cudaDeviceMapHost; });
}

cudaError_t cudaInitDevice(int number, unsigned device_flags, unsigned flags) {
  return api(__func__, [&] {
    require_device(number);
    require_flags(flags, cudaInitDeviceFlagsAreValid);
    if (flags != 0) set_device_flags(device_flags);
  });
}

cudaError_t cudaSetValidDevices(int* numbers, int count) {
  return api(__func__, [&] {
    refuse_if(count < 0 || count > 1, "there is only one device");
    for (const int number : given(numbers, count)) require_device(number);
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
  return api(__func__, [&] {
    require_cache_config(cache);
    until_reset<Settings>().cache = cache;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* cache) {
  return api(__func__, [&] { given(cache) = until_reset<Settings>().cache; });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache cache) {
  return api(__func__, [&] {
    driver().kernel(function);
    require_cache_config(cache);
  });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return api(__func__, [&] { require_bank_size(banks); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return api(__func__, [&] { given(banks) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig banks) {
  return api(__func__, [&] {
    driver().kernel(function);
    require_bank_size(banks);
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() { return api(__func__); }
extern "C" cudaError_t cudaProfilerStart() { return api(__func__); }
extern "C" cudaError_t cudaProfilerStop() { return api(__func__); }
