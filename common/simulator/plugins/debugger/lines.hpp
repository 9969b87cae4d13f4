// Makes the instruction that shows a debugger a new line.
#pragma once

#include "common/simulator/isa/decoder/decoder.hpp"

namespace sim {

bool is_built_for_debugger();

// Emits nothing unless the statement starts a line that has a mirror.
void emit_line_stop(const Symbols& symbols, Rows& rows, Emitter& emitter, std::size_t statement,
                    bool starts_block);

}  // namespace sim
