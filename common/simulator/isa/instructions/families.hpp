// The instructions, a family to a file.
#pragma once

#include <map>

#include "common/simulator/isa/instructions/compute.hpp"

namespace sim {

// By an instruction's name, what decodes it.
using Family = std::map<std::string_view, void (*)(Decoder&)>;

// The arithmetic ones have names in common, and are told apart by the statement's type.
Family integer_arithmetic();
Family float_arithmetic();
Family half_arithmetic();

Family async_copies();
Family atomics();
Family barriers();
Family bit_operations();
Family calls();
Family carry_arithmetic();
Family clusters();
Family comparisons();
Family conversions();
Family fences();
Family loads_and_stores();
Family matrices();
Family mbarriers();
Family moves();
Family textures();
Family video_instructions();
Family warp_calls();
Family warpgroups();

// These share their names with others, and are known by their modifiers.
bool decode_if_dpx(Decoder& decoder);

// All but branches.
void decode_instruction(Decoder& decoder);

}  // namespace sim
