// The order in which the blocks of a launch start.
#pragma once

namespace sim {

enum class StartOrder {
  // Drawn from the seed. Blocks that wait for others are helped as a large card would help them.
  shuffled,
  // From the last to the first, and on no more multiprocessors than the card presents. CUDA allows
  // this, and a block that waits for one with a lower index may then wait for ever.
  backwards,
  // Shuffled, but about a hundred at once, so that a block may find many others unfinished. One
  // warp
  // that polls is left to poll a million times, so a loop that gives up does so.
  crowded
};

}  // namespace sim
