// Runs a grid, or as much of it as its Schedule says.
//
// A few clusters are resident at a time, taken in an order drawn from the seed. In each round their
// warps take one turn each, in a new order. When nothing happens but polling, the blocks may be
// waiting for ones that have not started. Then more are let in, lowest first, up to what a large
// card holds. If that does not help, and every warp comes back to a state that it has been in,
// while memory stays as it is, they will never get out: that is a deadlock, or, if none of them
// polls, an endless loop.
#pragma once

#include "common/simulator/engine/context.hpp"
#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/launch_policy.hpp"

namespace sim {

struct GridOutcome {
  std::uint64_t nanoseconds = 0;  // virtual ones, that the slowest warp took
  bool is_finished = false;       // every block of the schedule has run to its end
};

// Throws KernelStopped or Unsupported.
GridOutcome run_grid(Context& context, Grid grid, const Schedule& schedule = {});

}  // namespace sim
