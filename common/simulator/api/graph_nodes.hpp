// The work that the parameters of a graph's node describe.
#pragma once

#include "common/simulator/api/api.hpp"
#include "common/simulator/api/host_functions.hpp"
#include "common/simulator/driver/launches.hpp"
#include "common/simulator/driver/transfers.hpp"

namespace sim {

inline Work work_of(const cudaKernelNodeParams& kernel) {
  return kernel_work(device(), {kernel.func, kernel.gridDim, kernel.blockDim, kernel.kernelParams,
                                kernel.sharedMemBytes});
}

inline Work work_of(const cudaMemcpy3DParms& copy) {
  return copy_work(device(), copy_of(device(), "a copy node", copy));
}

inline Work work_of(const cudaMemsetParams& fill) {
  if (fill.elementSize != 1 && fill.elementSize != 2 && fill.elementSize != 4) {
    throw ApiError{cudaErrorInvalidValue, "an element must have 1, 2 or 4 bytes"};
  }
  return fill_work(device(), {"a memset node",
                              {fill.dst, fill.pitch},
                              {fill.width * fill.elementSize, fill.height},
                              fill.value,
                              fill.elementSize});
}

inline Work work_of(const cudaHostNodeParams& host) {
  return host_work([host] { host.fn(host.userData); });
}

}  // namespace sim
