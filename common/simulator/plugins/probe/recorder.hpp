// Records each operation of a program for the profiler, with a measurement of each kernel.
#pragma once

#include "common/simulator/driver/device.hpp"

namespace profile {

// The device then presents the card that is named.
void install_recorder(sim::Device& device, const sim::Config::Profile& config);

}  // namespace profile
