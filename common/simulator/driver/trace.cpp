#include "common/simulator/include/trace.hpp"

#include <execinfo.h>

#include <algorithm>

extern "C" char __executable_start, _end;  // NOLINT: the linker's names

namespace sim {

FixedTrace fixed_host_trace() {
  std::array<void*, FixedTrace().size()> calls{};
  const int depth = backtrace(calls.data(), calls.size());
  FixedTrace trace{};
  for (int i = 0, kept = 0; i < depth; ++i) {
    if (calls[i] < &__executable_start || calls[i] >= &_end) continue;
    // A return address lies just after its call, and perhaps on the next line.
    trace[kept++].address = static_cast<const char*>(calls[i]) - &__executable_start - 1;
  }
  return trace;
}

Trace host_trace() {
  const FixedTrace trace = fixed_host_trace();
  return {trace.begin(), std::ranges::find(trace, Frame{})};
}

}  // namespace sim
