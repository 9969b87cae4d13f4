// %tid.x and the like.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

// The target is narrow or wide.
void read_special_register(Decoder& decoder, std::string_view name, Row target);

}  // namespace sim
