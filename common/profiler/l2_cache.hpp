// What earlier operations have left in the L2 cache, and so what a launch must get from DRAM.
#pragma once

#include <deque>

#include "common/simulator/include/profile_records.hpp"

namespace profile {

class L2Cache {
 public:
  explicit L2Cache(const DeviceSpec& gpu) : gpu_(gpu) {}

  // One operation has touched all these.
  void fill(const std::vector<Footprint>& footprints);
  void clear() { recent_.clear(); }

  // For each: the share of it that is in the cache, and stays there until the operation gets to it.
  std::vector<double> hits_for(const std::vector<Footprint>& footprints) const;

 private:
  // What is left of some data once so many bytes have been touched, its own included.
  double share_kept(double bytes) const;

  const DeviceSpec& gpu_;
  std::deque<std::vector<Footprint>> recent_;  // by operation, the latest first
};

std::vector<Footprint> footprints_of(const Measurement& measurement);

// Gives the lines their traffic with DRAM. `hits` are for the buffers.
void add_dram_traffic(const DeviceSpec& gpu, const std::vector<double>& hits,
                      Measurement& measurement);

}  // namespace profile
