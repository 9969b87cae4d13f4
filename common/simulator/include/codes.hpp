// The kinds of mistake that the simulator reports. The last two codes are for what it could not
// check.
#pragma once

#include <algorithm>
#include <string>

namespace sim {

// clang-format off
#define SIM_CODES(X) \
  X(absent_lane) X(array_index) X(assertion) X(bad_launch) X(byte_count) X(capture) \
  X(copy_direction) X(copy_in_flight) X(crash) X(dangling_copy) X(deadlock) X(device_pointer) \
  X(device_reset) X(divergent_barrier) X(empty_launch) X(endless_loop) X(event) \
  X(failed_call) X(foreign_free) X(fragment_alignment) X(fragment_warp) X(grid_barrier) \
  X(host_pointer) X(leak) X(misaligned) X(missing_fence) X(missing_synchronisation) \
  X(not_cleared) X(out_of_bounds) X(overlapping_copy) X(past_32_bits) X(race_between_blocks) \
  X(race_between_streams) X(race_in_block) X(race_in_global) X(race_in_graph) X(race_in_warp) \
  X(shared_out_of_bounds) X(symbol_address) X(too_many_registers) X(unfinished_work) \
  X(uninitialised) X(uninitialised_shared) X(unsafe_handover) X(unset_variable) \
  X(not_finite) X(printf_format) X(discarded_read) X(stale_read) \
  X(barrier_bytes) X(bulk_copy) X(bulk_in_flight) X(cluster_lifetime) X(early_launch) \
  X(missing_proxy_fence) X(product_in_flight) X(race_in_cluster) X(tile_layout) X(warpgroup) \
  X(use_after_free) X(warp_mask) X(wild_pointer) X(unsupported) X(inconclusive)
// clang-format on

#define SIM_ENUMERATOR(name) name,
enum class Code { SIM_CODES(SIM_ENUMERATOR) };
#undef SIM_ENUMERATOR

#define SIM_NAME(name) #name,
inline constexpr const char* code_names[] = {SIM_CODES(SIM_NAME)};
#undef SIM_NAME

// As reports spell it, such as "out-of-bounds".
inline std::string spelling_of(Code code) {
  std::string spelling = code_names[static_cast<int>(code)];
  std::ranges::replace(spelling, '_', '-');
  return spelling;
}

}  // namespace sim
