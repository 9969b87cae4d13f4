// A program can be run only once, and one run does not show every hazard. So copies of the process
// first run the start of a kernel, for the sake of their reports, and are thrown away:
//  - with no optimisation, which may drop or merge the very access that is wrong;
//  - in more orders, if it is small and its threads pass locks or flags;
//  - with other garbage, if it reads any, to learn whether its results depend on that.
#pragma once

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/isa/decoder/module.hpp"

namespace sim {

struct TrialRun {
  const Module& module;
  const std::string& symbol;
  const Grid& grid;
  std::span<const std::byte> arguments;
  bool is_optimised = false;
};

// Returns once the copies have ended. Does nothing if the module has no unoptimised form.
void make_trial_runs(const TrialRun& trial, Reporter& reporter);

}  // namespace sim
