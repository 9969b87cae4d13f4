// Measures a launch in copies of the process, which leave the program's own results as they were.
#pragma once

#include <optional>

#include "common/simulator/include/launch_policy.hpp"
#include "common/simulator/include/profile_records.hpp"

namespace profile {

// Also writes the result to `file`. Returns nothing if no way of sampling got through. A launch
// with no more than `most_instructions` is going to be run whole.
std::optional<Measurement> measure(const DeviceSpec& gpu, const sim::PendingLaunch& launch,
                                   double most_instructions, const sys::Path& file);

}  // namespace profile
