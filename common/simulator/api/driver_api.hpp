// What every function of the driver's API starts from.
#pragma once

#include <cuda.h>

#include "common/simulator/api/api.hpp"

namespace sim {

// The two APIs share the numbers of their errors, but only the runtime keeps its last one.
inline CUresult driver_api(const char* name, sys::Callback body, bool uses_device = true) {
  const cudaError_t runtimes_error = last_error;
  const cudaError_t error = driver().call(name, body, uses_device);
  last_error = runtimes_error;
  return static_cast<CUresult>(error);
}

}  // namespace sim
