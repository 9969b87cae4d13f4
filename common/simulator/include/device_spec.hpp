// The real cards. The simulator takes its limits from them, and the profiler estimates times on
// them.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace sim::hardware {

// What one multiprocessor has. Rates are lanes in a cycle.
struct Architecture {
  int number;  // 90 for sm_90
  int most_threads;
  int most_blocks;
  double shared_bytes;
  double l1_bytes;  // the shared memory is part of this
  double float_rate;
  double double_rate;
  double tensor_rate;        // multiply-adds of halves into floats
  double share_for_mma = 1;  // of that rate. Only wgmma gets all of Hopper's.

  // From sm_80, the card keeps this much shared memory for each block.
  constexpr std::size_t reserved_shared_bytes() const { return number >= 80 ? 1024 : 0; }
  // What a block may have, if it asks with cudaFuncSetAttribute.
  constexpr std::size_t most_shared_bytes() const {
    return static_cast<std::size_t>(shared_bytes) - reserved_shared_bytes();
  }
};

struct DeviceSpec {
  std::string_view name;
  Architecture architecture;
  int multiprocessors;
  double hertz;
  double memory_bytes;
  double l2_bytes;
  double peak_bytes_per_second;    // of DRAM, on the data sheet
  double pinned_bytes_per_second;  // to or from the host
  int l2_partitions = 1;
  bool is_measured = false;

  double dram_bytes_per_second() const;
  double l2_sectors_per_second() const;
  // Each partition keeps its own copy of what its multiprocessors read.
  double useful_l2_bytes() const { return l2_bytes / l2_partitions; }
};

inline constexpr double kib = 1 << 10;
inline constexpr double mib = 1 << 20;
inline constexpr double gib = 1 << 30;

// The first card is the default. From the programming guide's tables of compute capabilities, and
// NVIDIA's data sheets. Desktop cards add halves into floats at half the rate of their tensor
// cores.
// clang-format off
//                            sm threads blocks  shared       L1    float double tensor
inline constexpr Architecture turing{75,  1024,   16,   64 * kib,  96 * kib,  64,   2,   512};
inline constexpr Architecture ampere{80,  2048,   32,  164 * kib, 192 * kib,  64,  32,  1024};
inline constexpr Architecture rtx_30{86,  1536,   16,  100 * kib, 128 * kib, 128,   2,   256};
inline constexpr Architecture rtx_40{89,  1536,   24,  100 * kib, 128 * kib, 128,   2,   256};
inline constexpr Architecture hopper{90,  2048,   32,  228 * kib, 256 * kib, 128,  64,  2048, 0.62};

inline constexpr std::array device_specs{
    //       name                SMs  hertz    memory      L2      DRAM   PCIe  partitions of L2
    DeviceSpec{"H100",     hopper, 132, 1.98e9,  80 * gib, 50 * mib, 3352e9, 55e9, 2, /*is_measured=*/true},
    DeviceSpec{"H200",     hopper, 132, 1.98e9, 141 * gib, 50 * mib, 4800e9, 55e9, 2},
    DeviceSpec{"A100",     ampere, 108, 1.41e9,  40 * gib, 40 * mib, 1555e9, 25e9, 2},
    DeviceSpec{"T4",       turing,  40, 1.59e9,  16 * gib,  4 * mib,  320e9, 12e9},
    DeviceSpec{"RTX 3060", rtx_30,  28, 1.78e9,  12 * gib,  3 * mib,  360e9, 25e9},
    DeviceSpec{"RTX 3090", rtx_30,  82, 1.70e9,  24 * gib,  6 * mib,  936e9, 25e9},
    DeviceSpec{"RTX 4060", rtx_40,  24, 2.46e9,   8 * gib, 24 * mib,  272e9, 12e9},
    DeviceSpec{"RTX 4090", rtx_40, 128, 2.52e9,  24 * gib, 72 * mib, 1008e9, 25e9},
};
// clang-format on

// Capitals, spaces and hyphens do not matter. Throws an error that lists the names.
const DeviceSpec& device_spec(std::string_view name);
// The first card of an architecture, such as 89. Throws an error that lists the architectures.
const DeviceSpec& device_spec(int architecture);
bool has_card_of(int architecture);

// Of the data sheet's rate. cuBLAS reaches no more on an H100, whose clock drops under such a load.
inline constexpr double share_for_wgmma = 0.72;

// From tests/profile/gpu/microbenchmarks.cu, on an H100. They stand for every card.
namespace measured {

inline constexpr double launch_seconds = 4.1e-6;
inline constexpr double launch_seconds_in_graph = 0.96e-6;
inline constexpr double cycles_to_start_block = 158;  // on one multiprocessor
inline constexpr double l2_cycles = 300;
inline constexpr double dram_cycles = 700;
inline constexpr double share_of_dram_peak = 0.904;
inline constexpr double l2_sectors_per_cycle = 0.977;  // for each multiprocessor
inline constexpr double fence_cycles = 630;
inline constexpr double cycles_to_publish = 260;  // until another block can read a store
inline constexpr double pageable_bytes_per_second = 8e9;

// What such an access costs DRAM, over its bytes, if no other lane's is near it.
inline constexpr double cost_of_scattered_read = 1.46;
inline constexpr double cost_of_scattered_write = 3.47;

// Atomics in global memory. The last three are in the time that L2 takes for a sector.
inline constexpr double cycles_of_atomic_on_one_address = 3.48;
inline constexpr double cycles_of_atomic_on_one_sector = 1.23;
inline constexpr double cost_of_scattered_atomic = 3.33;
inline constexpr double cost_of_coalesced_atomic = 1.18;
inline constexpr double cost_of_repeated_atomic = 3.1;  // for a further lane on the same address
// A float in shared memory is added by a loop, which one lane leaves each time round.
inline constexpr double cycles_of_shared_retry = 3.1;

}  // namespace measured
}  // namespace sim::hardware
