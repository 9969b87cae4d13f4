// Checks a kernel's launch, and makes the work that runs it.
#pragma once

#include "common/simulator/driver/work.hpp"

namespace sim {

struct Device;

struct LaunchRequest {
  const void* function = nullptr;
  dim3 grid = {};
  dim3 block = {};
  void** arguments = nullptr;
  std::size_t shared_bytes = 0;
  bool is_cooperative = false;
  Trace origin = host_trace();
};

// The arguments are copied. Throws an ApiError.
Work kernel_work(Device& device, const LaunchRequest& request);

// The dynamic shared memory that a launch of the function may ask for.
std::size_t dynamic_shared_limit(Device& device, const void* function);

}  // namespace sim
