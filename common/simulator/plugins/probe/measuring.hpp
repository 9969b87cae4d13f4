// Measures a launch in a copy of the process, which leaves the program's own results as they were.
#pragma once

#include "common/simulator/driver/registry.hpp"
#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/counts.hpp"
#include "common/support/files.hpp"

namespace profile {

// Writes a Measurement to `file`. Returns false if no way of sampling got through.
bool measure(const DeviceSpec& gpu, const sim::Registry::Function& function, const sim::Grid& grid,
             const sys::Path& file);

}  // namespace profile
