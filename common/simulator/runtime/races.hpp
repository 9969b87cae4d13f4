// Keeps the history of every word, and reports two accesses to it that nothing puts in order.
#pragma once

#include "common/simulator/runtime/memory.hpp"

namespace sim {

enum class Mode {
  read,
  write,
  volatile_read,
  volatile_write,
  atomic,
  compare_and_swap,
  block_atomic,
  block_compare_and_swap
};

inline bool writes(Mode mode) { return mode != Mode::read && mode != Mode::volatile_read; }
inline bool reads(Mode mode) { return mode != Mode::write && mode != Mode::volatile_write; }

// Records an access that is about to take place, within `region`. Returns whether any of its bytes
// had been written: any and not all, because copying a struct copies its padding too.
bool record_access(Region& region, char* address, std::size_t bytes, Mode mode, Place place);

// Some verdicts depend on what the thread does next. Call this when it stops running.
void settle_races();

}  // namespace sim
