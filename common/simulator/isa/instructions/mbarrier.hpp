// mbarrier: a barrier that is a word of shared memory. To the observers it is atomics that release
// and acquire.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

// cp.async.mbarrier.arrive. `tie` is first given each lane's barrier, and the lanes whose barrier
// is in an odd phase.
void arrive_for_copies(Decoder& decoder,
                       void (*tie)(Warp&, Lanes, const PerLane<Address>& barriers, Lanes phases));

}  // namespace sim
