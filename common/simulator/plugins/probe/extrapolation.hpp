// From a sample of blocks to the whole launch.
#pragma once

#include "common/simulator/plugins/probe/sampler.hpp"

namespace profile {

Measurement extrapolate(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                        const BlockSample& sample);

}  // namespace profile
