// The cards that a kernel's time can be estimated for.
#pragma once

#include <span>
#include <string_view>

namespace profile {

// What one multiprocessor has. Rates are lanes in a cycle.
struct Architecture {
  int number;  // 90 for sm_90
  int most_threads;
  int most_blocks;
  double shared_bytes;
  double l1_bytes;  // the shared memory is part of this
  double float_rate;
  double double_rate;
  double tensor_rate;  // multiply-adds of halves into floats
};

struct GpuModel {
  std::string_view name;
  Architecture architecture;
  int multiprocessors;
  double hertz;
  double memory_bytes;
  double l2_bytes;
  double peak_bytes_per_second;    // of DRAM, on the data sheet
  double pinned_bytes_per_second;  // to or from the host
  bool is_measured = false;

  double dram_bytes_per_second() const;
  double l2_sectors_per_second() const;
  // A large L2 cache has two halves, and each keeps its own copy of what is read.
  double useful_l2_bytes() const { return l2_bytes / 2; }
};

// The first is the default.
std::span<const GpuModel> gpu_models();

// Capitals, spaces and hyphens do not matter. Throws an error that lists the names.
const GpuModel& gpu_model(std::string_view name);

// From tests/profile/gpu/microbenchmarks.cu, on an H100. They stand for every card.
namespace measured {

inline constexpr double launch_seconds = 4.1e-6;
inline constexpr double cycles_to_start_block = 158;  // on one multiprocessor
inline constexpr double l2_cycles = 300;
inline constexpr double dram_cycles = 700;
inline constexpr double share_of_dram_peak = 0.904;
inline constexpr double l2_sectors_per_cycle = 0.977;  // for each multiprocessor
inline constexpr double pageable_bytes_per_second = 8e9;

// What such an access costs DRAM, over its bytes, if no other lane's is near it.
inline constexpr double cost_of_scattered_read = 1.46;
inline constexpr double cost_of_scattered_write = 3.47;

// Atomics in global memory. The last two are in the time that L2 takes for a sector.
inline constexpr double cycles_of_atomic_on_one_address = 3.48;
inline constexpr double cycles_of_atomic_on_one_sector = 1.23;
inline constexpr double cost_of_scattered_atomic = 3.33;
inline constexpr double cost_of_coalesced_atomic = 1.18;
// A float in shared memory is added by a loop, which one lane leaves each time round.
inline constexpr double cycles_of_shared_retry = 3.1;

}  // namespace measured
}  // namespace profile
