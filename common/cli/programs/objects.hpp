// Objects for the simulator, as `run` and `exec` both make them.
#pragma once

#include "common/course/judge/catalog.hpp"

namespace tool {

// nvcc's flags for a program of the user's own.
Command flags_for_simulator(const Toolchain& tools);

// Makes an object ready to be linked with no special options. It gets the PTX of -G, unless that
// path is empty, and its calls of memcpy and the like go to the simulator.
void finish_object(const Toolchain& tools, const Path& object, const Path& debug_ptx,
                   const Path& output);

}  // namespace tool
