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
  const char* library = nullptr;  // that the address is in, unless it is in the program

  auto operator<=>(const Frame&) const = default;
};

using Trace = std::vector<Frame>;          // innermost call first
using FixedTrace = std::array<Frame, 32>;  // padded with empty frames

// Empty unless the code is in the program, or in a library that has been named to
// trace_library_at().
Frame host_frame(const void* code);
void trace_library_at(const void* address);

// The calls that have led to this point in host code. The fixed one is safe in a signal handler,
// once it has been called outside one.
Trace host_trace();
FixedTrace fixed_host_trace();

// While this is set, the thread is working for another process, and those two return its calls.
inline constinit thread_local const FixedTrace* trace_of_caller = nullptr;

}  // namespace sim
