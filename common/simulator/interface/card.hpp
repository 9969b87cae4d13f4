// The card that the simulator presents: some multiprocessors of a real one.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <cstddef>

#include "common/simulator/include/config.hpp"
#include "common/simulator/include/occupancy.hpp"
#include "common/simulator/interface/api_error.hpp"

namespace sim {

struct Width {
  int multiprocessors;
  const hardware::DeviceSpec* spec;  // has the limits of each
};

constexpr Width width_of(const hardware::DeviceSpec& spec) { return {spec.multiprocessors, &spec}; }

// A grid sized to a few multiprocessors is quick to run, and its loops go round more than once. One
// sized to the large card, an H100, has more blocks than a block may have threads.
inline constexpr int few_multiprocessors = 4;
inline constexpr const hardware::DeviceSpec& large_card = hardware::device_specs[0];
inline constexpr Width large_width = width_of(large_card);

inline constexpr int first_with_clusters = 90;
inline constexpr int most_portable_cluster = 8;  // blocks
inline constexpr int largest_cluster = 16;

struct Card {
  int architecture;
  Width width;
  std::size_t memory_bytes = std::size_t{4} << 30;
};

inline Card card_for(const Config& config) {
  // A grid that is sized to the card must have room for a cluster.
  const int few =
      config.architecture >= first_with_clusters ? most_portable_cluster : few_multiprocessors;
  return {config.architecture,
          {config.large_card ? large_card.multiprocessors : few,
           config.card.empty() ? &hardware::device_spec(config.architecture)
                               : &hardware::device_spec(config.card)}};
}

inline constexpr unsigned max_block_depth = 64;
inline constexpr unsigned max_grid_width = 0x7fffffff;
inline constexpr unsigned max_grid_height = 65535;
inline constexpr cudaError_t bad_launch_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
inline constexpr cudaError_t not_a_kernel =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
inline constexpr std::size_t default_shared_bytes = 48 << 10;

using hardware::most_warps_with;

// How many such blocks a multiprocessor holds.
inline int occupancy(const Width& width, int block_size, std::size_t shared_bytes, int registers) {
  return hardware::occupancy_of(width.spec->architecture, block_size, shared_bytes, registers)
      .blocks;
}

// Refuses the present call unless a block may have so much, static and dynamic together.
inline void require_shared_memory(const Card& card, std::size_t bytes) {
  const std::size_t most = card.width.spec->architecture.most_shared_bytes();
  if (bytes <= most) return;
  const std::string elsewhere = bytes <= large_card.architecture.most_shared_bytes()
                                    ? fmt::format("An {} (-arch=sm_{}) has enough", large_card.name,
                                                  large_card.architecture.number)
                                    : "No card has enough";
  throw ApiError{
      cudaErrorInvalidValue,
      fmt::format("a block would have {} bytes of shared memory, and the {} allows {}. {}", bytes,
                  card.width.spec->name, most, elsewhere),
      Code::bad_launch};
}

// A number that is right on a machine with more GPUs is no mistake.
inline void require_device(int number, cudaError_t error = cudaErrorInvalidDevice) {
  constexpr int most_gpus_in_a_machine = 16;
  if (number == 0) return;
  if (number > 0 && number < most_gpus_in_a_machine) throw Unsupported{"a second GPU"};
  throw ApiError{error, "there is only device 0"};
}

}  // namespace sim
