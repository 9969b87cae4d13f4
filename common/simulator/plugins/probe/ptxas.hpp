// What ptxas does across statements, and what can be told of a statement from those around it.
#pragma once

#include "common/simulator/plugins/probe/costs.hpp"

namespace profile {

// A load of what the same basic block has just loaded costs nothing.
void drop_repeated_loads(const sim::Flow& flow, std::vector<Cost>& costs);

// ptxas unrolls a short loop of a constant length. If a loop around that one stores nothing, the
// loads that are the same in all its turns are then made only once.
void hoist_loads(const sim::ptx::Function& function, const sim::Flow& flow,
                 std::vector<Cost>& costs);

// nvcc unrolls a simple loop four times, and ptxas unrolls that four times again if its counter
// moves by a constant.
void unroll_small_loops(const sim::ptx::Function& function, const sim::Flow& flow,
                        std::vector<Cost>& costs);

// Accesses whose addresses come from an array of indices.
void mark_gathers(const sim::ptx::Function& function, const sim::Flow& flow,
                  std::vector<Cost>& costs);

}  // namespace profile
