// How far a program has got.
#pragma once

#include <cstdint>

namespace sim {

struct Progress {
  std::uint64_t calls = 0;   // of the runtime
  std::uint64_t blocks = 0;  // that have finished
  std::uint64_t steps = 0;   // instructions, counted for each thread
  std::uint64_t work = 0;    // the same on every machine; the unit is a plain instruction of a warp
  // Launches in a row that were like the last of their kernel, with no other work between them and
  // no call of Simulation::note_host_progress().
  std::uint64_t repeats = 0;
  bool in_kernel = false;
};

}  // namespace sim
