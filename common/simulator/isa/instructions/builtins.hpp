// The functions that the driver supplies to a kernel: printf, assert, malloc and free.
#pragma once

#include <span>
#include <string_view>

#include "common/simulator/engine/warp.hpp"

namespace sim {

// Runs for one lane. Arguments that were not given are 0.
using Builtin = std::uint64_t (*)(Warp& warp, int lane,
                                  const std::array<std::uint64_t, 4>& arguments);

// Null if there is none of that name.
Builtin builtin_named(std::string_view name);

}  // namespace sim
