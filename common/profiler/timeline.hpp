// When each operation would run, given how long each takes.
#pragma once

#include "common/simulator/include/profile_records.hpp"

namespace profile {

struct Span {
  OperationRecord operation;
  double seconds = 0;
  double share_of_card = 1;  // kernels overlap only if there is room
  double start = 0;

  double end() const { return start + seconds; }
};

// Of anything but a kernel.
double seconds_of_transfer(const DeviceSpec& gpu, const OperationRecord& operation);

// Sets each start, and returns the last end. The spans are in the order in which they ended on the
// simulator. The host's own work takes no time.
double schedule(std::vector<Span>& spans);

}  // namespace profile
