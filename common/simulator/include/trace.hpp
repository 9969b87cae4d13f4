// Places in a program's source.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace sim {

// Host code has an address, as addr2line takes it. Device code has a file and a line.
struct Frame {
  std::uintptr_t address = 0;
  const char* file = nullptr;
  int line = 0;

  auto operator<=>(const Frame&) const = default;
};

using Trace = std::vector<Frame>;          // innermost call first
using FixedTrace = std::array<Frame, 32>;  // padded with empty frames

// The calls that have led to this point in host code. The fixed one is safe in a signal handler,
// once it has been called outside one.
Trace host_trace();
FixedTrace fixed_host_trace();

}  // namespace sim
