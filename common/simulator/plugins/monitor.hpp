// Reports on a program that has no handler of its own for diagnostics, and sees to its end.
#pragma once

#include "common/simulator/driver/device.hpp"

namespace sim {

// Takes over the process's signals, so there can be only one. Call this before the program's own
// constructors run, so that its work at the end comes after their destructors.
void install_monitor(Device& device, const Config& config);

}  // namespace sim
