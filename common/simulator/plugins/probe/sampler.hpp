// Runs some of a launch's blocks under a meter. This spoils the device's memory, so it is for a
// copy of the process.
#pragma once

#include <optional>

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/plugins/probe/block_sizes.hpp"
#include "common/simulator/plugins/probe/meter.hpp"

namespace profile {

enum class Order {
  spread,    // over the whole grid
  ascending  // for blocks that wait for each other
};

struct BlockSample {
  // A block that stands for others of about its size.
  struct Pick {
    std::size_t tally;
    double size = 0;
    // Those that start before it along each side of the grid, if there was time to run them.
    std::optional<std::array<std::optional<std::size_t>, 3>> neighbours = {};
  };

  Order order;
  dim3 shape;  // of the grid, or of the queue that its blocks take their work from
  std::vector<Pick> picks = {};
  std::vector<SizedBlock> sizes = {};  // as BlockSizes takes them
  Chain chain = {};
  bool is_queue = false;
  bool is_cut_short = false;
};

// `survey` may have the sizes of many blocks, and the picks are then chosen from those. Returns
// nothing if the blocks wait for ever.
std::optional<BlockSample> run_sample(sim::Context& context, sim::Grid& grid, Meter& meter,
                                      Order order, const std::vector<SizedBlock>& survey);

// From the sample to the whole launch.
Measurement extrapolate(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                        const BlockSample& sample);

// Its part for memory. Each pick stands for that many blocks.
void extrapolate_buffers(const DeviceSpec& gpu, const sim::Grid& grid, Meter& meter,
                         const BlockSample& sample, const std::vector<double>& weights,
                         Measurement& result);

// Beside the longest, a block with less than this share of its work only finds that it has none.
inline constexpr double share_of_brief_block = 1.0 / 32;

}  // namespace profile
