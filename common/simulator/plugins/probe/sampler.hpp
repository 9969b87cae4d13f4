// Runs some of a launch's blocks under a meter. This spoils the device's memory, so it is for a
// copy of the process.
#pragma once

#include <optional>

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/plugins/probe/meter.hpp"

namespace profile {

struct BlockSample {
  // A block that stands for others, and those that start before it along each side of the grid.
  struct Pick {
    std::size_t tally;
    std::array<std::optional<std::size_t>, 3> neighbours = {};
  };

  std::vector<Pick> picks;
  std::uint64_t abandoned = 0;  // further picks, which were seen not to be among the brief ones
  bool is_cut_short = false;
};

enum class Order {
  spread,    // over the whole grid
  ascending  // for blocks that wait for each other
};

// Nothing if the blocks wait for ever.
std::optional<BlockSample> run_sample(sim::Context& context, sim::Grid& grid, Meter& meter,
                                      Order order);

// From the sample to the whole launch.
Measurement extrapolate(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                        const BlockSample& sample);

// Beside the longest, a block with less than this share of its work only finds that it has none.
inline constexpr double share_of_brief_block = 1.0 / 32;

}  // namespace profile
