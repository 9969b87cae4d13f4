// The hooks of -fsanitize-coverage: which basic blocks of host code run, and what they compare.
#pragma once

#include "common/simulator/engine/context.hpp"

namespace sim {

// Each basic block counts as work in the context. With null, host code is not watched.
void cover_host_code(Context* context);

// As offsets into the program.
std::span<const std::uint64_t> covered_host_blocks();
std::span<const std::uint64_t> constants_of_host_code();

}  // namespace sim
