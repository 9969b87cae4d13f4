// Which parts of a program have run. Host code takes part if it was compiled with
// -fsanitize-coverage=trace-pc,trace-cmp, and only while it is watched.
#pragma once

#include <functional>

#include "common/simulator/include/trace.hpp"

namespace sim {

// Each of its basic blocks then counts as work too.
void watch_host_code(bool watches);

// Visits each instruction of a kernel and each basic block of host code that has run. The first
// call decodes every kernel, so the identities are the same in copies of the process made after it.
void visit_coverage(const std::function<void(std::uintptr_t identity, const Trace& place)>& visit);

// What the kernels compare values with, and what host code has compared them with so far.
std::vector<std::uint64_t> compared_constants();

}  // namespace sim
