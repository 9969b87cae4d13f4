#pragma once

#include "common/simulator/isa/instructions/compute.hpp"

namespace sim {

// ex2 in single precision.
void power_of_two(Decoder& decoder);

}  // namespace sim
