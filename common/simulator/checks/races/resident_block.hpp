// What the race detector keeps for each block that is running.
#pragma once

#include "common/simulator/checks/races/block_clock.hpp"
#include "common/simulator/checks/races/read_log.hpp"

namespace sim {

struct RecentLoad {
  const Site* site = nullptr;
  Address address = 0;  // of its first lane
};

struct ResidentBlock {
  BlockClock clock;
  Shadow shared_memory = {};
  std::size_t shared_bytes = 0;
  ReadLog shared_reads = {};
  Time start_of_cluster = 0;   // the stamps before this are of earlier blocks
  bool is_in_cluster = false;  // with other blocks
  bool uses_async_proxy = false;
  // Each warp's latest plain loads, which a compare-and-swap may show to be the first of its loop.
  std::array<std::array<RecentLoad, 8>, max_block_size / warp_size> loads = {};
  std::array<std::uint8_t, max_block_size / warp_size> load_count = {};
};

using ResidentBlocks = std::vector<std::unique_ptr<ResidentBlock>>;  // by slot

}  // namespace sim
