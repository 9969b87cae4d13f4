// Finds out whether a kernel throws away the values that it reads in races.
//
// A race often shows only at the write, when what became of the read is long forgotten. So one copy
// of the process lists the racing reads, and a second one follows their values as garbage.
#pragma once

#include "common/simulator/checks/initialisation.hpp"
#include "common/simulator/checks/races/races.hpp"

namespace sim {

struct RacingReads {
  // `run_kernel` is called in each copy, and says whether it has run all that it should.
  bool are_thrown_away(const std::function<bool()>& run_kernel) const;

  Races& races;
  Initialisation& memory;
  Observers& observers;
  Reporter& reporter;
};

}  // namespace sim
