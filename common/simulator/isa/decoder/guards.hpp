// Instructions that are not in the PTX. Each watches one statement for a mistake that leaves no
// trace in memory.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"
#include "common/simulator/isa/decoder/values.hpp"

namespace sim {

// Goes before the statement.
void watch_for_unset_values(Decoder& decoder, const std::vector<bool>& may_be_unset);

// Goes after the setp.
void watch_narrow_comparison(Decoder& decoder, NarrowComparison comparison);

}  // namespace sim
