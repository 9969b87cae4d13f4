#pragma once

#include <cstdint>

namespace sim {

// The lane that a shuffle reads from, or -1 if that is outside the segment. The mode is the first
// letter of up, down, bfly or idx, and `b` and `c` are the operands that PTX calls so.
int shuffle_source(char mode, int lane, std::uint32_t b, std::uint32_t c);

}  // namespace sim
