// How many blocks of a kernel a multiprocessor holds at once.
#pragma once

#include <algorithm>

#include "common/simulator/include/device_spec.hpp"
#include "common/simulator/include/lanes.hpp"

namespace sim::hardware {

struct Occupancy {
  int blocks = 0;  // 0 if not even one fits
  int warps_in_block = 0;
  int most_warps = 0;
  const char* limited_by = "";

  double share() const { return static_cast<double>(blocks * warps_in_block) / most_warps; }
};

// Each quarter of a multiprocessor has 16,384 registers, and gives them to warps 256 at a time.
inline int most_warps_with(int registers) {
  return 4 * (16'384 / ((std::max(registers, 1) + 7) / 8 * 256));
}

// Shared memory is given out in units.
inline int most_blocks_with(const Architecture& architecture, std::size_t shared_bytes) {
  const std::size_t unit = architecture.number >= 80 ? 128 : 256;
  const std::size_t taken =
      shared_bytes + -shared_bytes % unit + architecture.reserved_shared_bytes();
  return static_cast<int>(architecture.shared_bytes / std::max<std::size_t>(taken, 1));
}

// `shared_bytes` are a block's, static and dynamic together, and `registers` are a thread's.
inline Occupancy occupancy_of(const Architecture& architecture, int block_size,
                              std::size_t shared_bytes, int registers) {
  const int warps = (block_size + warp_size - 1) / warp_size;
  const int most_warps = architecture.most_threads / warp_size;
  using Limit = std::pair<int, const char*>;
  const auto [blocks, cause] = std::ranges::min(
      {Limit{most_warps / warps, "warps"}, Limit{most_warps_with(registers) / warps, "registers"},
       Limit{most_blocks_with(architecture, shared_bytes), "shared memory"},
       Limit{architecture.most_blocks, "the number of blocks"}},
      {}, &Limit::first);
  return {blocks, warps, most_warps, cause};
}

}  // namespace sim::hardware
