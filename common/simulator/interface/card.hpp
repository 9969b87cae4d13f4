// The card that the simulator presents.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "common/simulator/include/occupancy.hpp"

namespace sim {

struct Width {
  int multiprocessors;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
};

constexpr Width width_of(const hardware::DeviceSpec& spec) {
  return {spec.multiprocessors, spec.architecture.most_threads, spec.architecture.most_blocks};
}

// A grid sized to the small card is quick to run, and its loops go round more than once. One sized
// to the large card, an H100, has more blocks than a block may have threads.
inline constexpr const hardware::DeviceSpec& large_card = hardware::device_specs[0];
inline constexpr Width large_width = width_of(large_card);
inline constexpr Width small_width{4, hardware::turing.most_threads, hardware::turing.most_blocks};

struct Card {
  int architecture = 80;
  Width width = small_width;
  std::size_t memory_bytes = std::size_t{4} << 30;
};

inline constexpr unsigned max_block_depth = 64;
inline constexpr unsigned max_grid_width = 0x7fffffff;
inline constexpr unsigned max_grid_height = 65535;
inline constexpr cudaError_t bad_launch_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

// The most that any card allows, so that code tuned for a large one still runs. The card keeps 1 KB
// for itself.
inline constexpr std::size_t most_shared_bytes = hardware::hopper.shared_bytes - hardware::kib;
// What the oldest card reports, so that code which asks takes its path for such a card.
inline constexpr std::size_t shared_bytes_of_sm_75 = hardware::turing.shared_bytes;
inline constexpr std::size_t default_shared_bytes = 48 << 10;

using hardware::most_warps_with;

// How many such blocks a multiprocessor holds. Whatever its width, it has an H100's shared memory.
inline int occupancy(const Width& width, int block_size, std::size_t shared_bytes, int registers) {
  hardware::Architecture architecture = hardware::hopper;
  architecture.most_threads = width.threads_per_multiprocessor;
  architecture.most_blocks = width.blocks_per_multiprocessor;
  return hardware::occupancy_of(architecture, block_size, shared_bytes, registers).blocks;
}

}  // namespace sim
