// The simulated card.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace sim {

struct Width {
  int multiprocessors;
  int threads_per_multiprocessor;
  int blocks_per_multiprocessor;
};
// A grid sized to the small card is quick to run, and its loops go round more than once. One sized
// to the large card has more blocks than a block may have threads.
inline constexpr Width small_card{4, 1024, 16};
inline constexpr Width large_card{132, 2048, 32};

inline constexpr std::size_t device_memory_bytes = std::size_t{4} << 30;

inline constexpr unsigned max_block_depth = 64;
inline constexpr unsigned max_grid_width = 0x7fffffff;
inline constexpr unsigned max_grid_height = 65535;
inline constexpr cudaError_t bad_launch_shape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

// The most that any card allows, so that code tuned for a large one still runs.
inline constexpr std::size_t most_shared_bytes = 227 << 10;
inline constexpr std::size_t default_shared_bytes = 48 << 10;
// The dynamic shared memory that cudaFuncSetAttribute has asked for, whatever the default leaves. A
// real card keeps one limit for each kernel.
extern std::size_t granted_shared_bytes;

}  // namespace sim
