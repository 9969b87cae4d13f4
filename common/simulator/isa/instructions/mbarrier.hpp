// mbarrier: a barrier that is a word of shared memory. To the observers it is atomics that release
// and acquire.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

// The rest of cp.async.mbarrier.arrive, once the copies have landed.
void arrive_for_copies(Decoder& decoder);

}  // namespace sim
