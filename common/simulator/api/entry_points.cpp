// The ways to find a function of the driver's API by its name, without linking with the driver.
#include "common/simulator/api/driver_api.hpp"

using namespace sim;

namespace {

// These have had the same parameters since CUDA 12.0, so the version that is asked for is ignored.
void* entry_point(const char* symbol) {
#define SIM_ENTRY(function)                         \
  {                                                 \
    #function, reinterpret_cast<void*>(&(function)) \
  }
  const std::pair<std::string_view, void*> entries[] = {SIM_ENTRY(cuTensorMapEncodeTiled),
                                                        SIM_ENTRY(cuTensorMapReplaceAddress),
                                                        SIM_ENTRY(cuInit),
                                                        SIM_ENTRY(cuDriverGetVersion),
                                                        SIM_ENTRY(cuGetErrorName),
                                                        SIM_ENTRY(cuGetErrorString),
                                                        SIM_ENTRY(cuGetProcAddress),
                                                        SIM_ENTRY(cuDeviceGet),
                                                        SIM_ENTRY(cuDeviceGetCount),
                                                        SIM_ENTRY(cuDeviceGetName),
                                                        SIM_ENTRY(cuDeviceGetAttribute),
                                                        SIM_ENTRY(cuCtxGetCurrent),
                                                        SIM_ENTRY(cuCtxSetCurrent),
                                                        SIM_ENTRY(cuDevicePrimaryCtxRetain),
                                                        SIM_ENTRY(cuMemsetD8Async),
                                                        SIM_ENTRY(cuMemsetD16Async),
                                                        SIM_ENTRY(cuMemsetD32Async)};
#undef SIM_ENTRY
  for (const auto& [name, function] : entries) {
    if (name == &given(symbol)) return function;
  }
  throw Unsupported{symbol};
}

void find_entry_point(const char* symbol, void** function,
                      cudaDriverEntryPointQueryResult* status) {
  given(function) = entry_point(symbol);
  give_if_asked(status, cudaDriverEntryPointSuccess);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUresult cuGetProcAddress(const char* symbol, void** function, int /*version*/,
                          cuuint64_t /*flags*/, CUdriverProcAddressQueryResult* status) {
  const auto body = [&] {
    given(function) = entry_point(symbol);
    give_if_asked(status, CU_GET_PROC_ADDRESS_SUCCESS);
  };
  return driver_api("cuGetProcAddress", body, /*uses_device=*/false);
}

// Some toolkits declare only one of these.
extern "C" cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function,
                                               unsigned long long /*flags*/,
                                               cudaDriverEntryPointQueryResult* status) {
  return api(__func__, [&] { find_entry_point(symbol, function, status); });
}

extern "C" cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function,
                                                        unsigned /*version*/,
                                                        unsigned long long /*flags*/,
                                                        cudaDriverEntryPointQueryResult* status) {
  return api(__func__, [&] { find_entry_point(symbol, function, status); });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
