// Runs a grid.
//
// A few blocks are resident at a time, taken in an order drawn from the seed. In each round their
// warps take one turn each, in a new order. When nothing happens but polling, the blocks may be
// waiting for ones that have not started. Then more are let in, lowest first, up to what a large
// card holds. If that does not help, and every warp comes back to a state that it has been in,
// while memory stays as it is, they will never get out: that is a deadlock, or, if none of them
// polls, an endless loop.
#pragma once

#include "common/simulator/engine/context.hpp"
#include "common/simulator/engine/grid.hpp"

namespace sim {

// Returns the virtual nanoseconds that the slowest warp took. Throws KernelStopped or Unsupported.
std::uint64_t run_grid(Context& context, Grid grid);

// Fills in Grid::thread_index and sizes the dynamic shared memory, as run_grid() does.
void prepare_grid(Grid& grid);

}  // namespace sim
