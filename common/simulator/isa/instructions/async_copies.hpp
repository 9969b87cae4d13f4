#pragma once

#include "common/simulator/engine/block.hpp"

namespace sim {

// Lands the block's copies that are tied to an mbarrier, but for those of its present phase.
void land_copies_at(Block& block, Address barrier, bool phase);

}  // namespace sim
