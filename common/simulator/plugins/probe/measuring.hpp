// Measures a launch in a copy of the process, which leaves the program's own results as they were.
#pragma once

#include "common/simulator/include/counts.hpp"
#include "common/simulator/include/launch_policy.hpp"
#include "common/support/files.hpp"

namespace profile {

// Writes a Measurement to `file`. Returns false if no way of sampling got through.
bool measure(const DeviceSpec& gpu, const sim::PendingLaunch& launch, const sys::Path& file);

}  // namespace profile
