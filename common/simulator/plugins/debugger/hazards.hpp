// Stops gdb at a hazard. Its half of this is in common/cli/programs/debugger.py.
#pragma once

#include "common/simulator/engine/context.hpp"
#include "common/simulator/include/diagnostic.hpp"

namespace sim {

// Does nothing unless this is a hazard, and the program is built for the debugger.
void stop_debugger_at(const Diagnostic& diagnostic, const Context& context);

}  // namespace sim
