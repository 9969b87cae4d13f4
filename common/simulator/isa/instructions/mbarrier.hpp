// mbarrier: a barrier that is a word of shared memory. To the observers it is atomics that release
// and acquire.
//
// A phase ends when its arrivals and its bytes have all been counted. A bulk copy's bytes are
// counted as late as they may be: when a thread waits for the phase, and nothing else is missing.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

inline constexpr AccessKind mbarrier_update{.reads = true,
                                            .writes = true,
                                            .strength = AccessKind::Strength::atomic,
                                            .update = AccessKind::Update::combine,
                                            .is_of_mbarrier = true};

// cp.async.mbarrier.arrive. `tie` is first given each lane's barrier, and the lanes whose barrier
// is in an odd phase.
void arrive_for_copies(Decoder& decoder,
                       void (*tie)(Warp&, Lanes, const PerLane<Address>& barriers, Lanes phases));

// st.async and red.async: the plain instruction, and then its bytes are counted at a barrier.
void count_bytes_after(Decoder& decoder, void (*decode_plain)(Decoder&));

}  // namespace sim
