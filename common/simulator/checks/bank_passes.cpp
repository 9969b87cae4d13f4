#include "common/simulator/include/bank_passes.hpp"

#include "common/simulator/include/request_shape.hpp"

namespace sim::hardware {
namespace {

// Whether each lane wants the same address as lane ^ distance, where both are active.
bool is_in_pairs(const Access& access, int distance) {
  for (const int lane : EachLane{access.lanes}) {
    const int other = lane ^ distance;
    if ((access.lanes & lane_bit[other]) != 0 && access.addresses[lane] != access.addresses[other])
      return false;
  }
  return true;
}

int lanes_in_group(const Access& access) {
  const int width = static_cast<int>(access.width);
  // A card has its own order for these. No order takes fewer passes than the whole warp's words.
  if (width <= word_bytes || access.kind.is_fragment || access.kind.issues_async_copy)
    return warp_size;
  const bool is_paired = !access.kind.writes && (is_in_pairs(access, 1) || is_in_pairs(access, 2));
  return banks * word_bytes / width * (is_paired ? 2 : 1);
}

}  // namespace

BankPasses bank_passes(const Access& access) {
  const int size = lanes_in_group(access);
  BankPasses passes;
  Access group = access;
  for (int first = 0; first < warp_size; first += size) {
    group.lanes = access.lanes & (all_lanes >> (warp_size - size) << first);
    if (group.lanes == 0) continue;
    PerLane<Address> room;
    const RequestShape shape(group.sorted_addresses(room), static_cast<int>(access.width));
    passes.taken += shape.passes;
    passes.ideal += shape.ideal_passes();
  }
  return passes;
}

}  // namespace sim::hardware
