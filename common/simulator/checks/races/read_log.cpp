#include "common/simulator/checks/races/read_log.hpp"

#include <utility>

namespace sim {
namespace {

struct Span {
  std::size_t first;
  std::size_t count;
};

// Fills in the positions, and returns the grains from the lowest to the highest.
SIM_VECTORISED Span locate(const Access& access, std::size_t grain,
                           PerLane<std::int32_t>& positions) {
  const auto first = static_cast<std::int32_t>(access.position(first_of(access.lanes)));
  const Address base = access.region->base;
  const Lanes lanes = access.lanes;
  const Address* addresses = access.addresses;
  std::int32_t lowest = first;
  std::int32_t highest = first;
  for (int lane = 0; lane < warp_size; ++lane) {
    const auto own = static_cast<std::int32_t>(addresses[lane] - base);
    positions[lane] = first + ((own - first) & -std::int32_t{(lanes & lane_bit[lane]) != 0});
    lowest = std::min(lowest, positions[lane]);
    highest = std::max(highest, positions[lane]);
  }
  return {lowest / grain, (highest + access.width - 1) / grain - lowest / grain + 1};
}

}  // namespace

void ReadLog::clear(std::size_t shared_bytes) {
  reads_.clear();
  read_.reset(shared_bytes / grain + 1);
  written_.reset(shared_bytes / grain + 1);
}

bool ReadLog::put_off(const Access& access, Stamp stamp) {
  if (reads_.size() == most_reads) return false;
  Read read{access.region, stamp, access.by.warp, access.lanes, access.width, access.pattern, {}};
  const auto [first, count] = locate(access, grain, read.positions);
  if (written_.has_any(first, count)) return false;
  read_.insert(first, count);
  reads_.push_back(read);
  return true;
}

std::vector<ReadLog::Read> ReadLog::make_way_for(const Access& access) {
  PerLane<std::int32_t> positions;
  const auto [first, count] = locate(access, grain, positions);
  written_.insert(first, count);
  return !reads_.empty() && read_.has_any(first, count) ? std::exchange(reads_, {})
                                                        : std::vector<Read>();
}

}  // namespace sim
