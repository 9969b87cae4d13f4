// The word of shared memory that an mbarrier is.
#pragma once

#include <cstdint>

namespace sim {

// PTX does not say how it is laid out. libcu++ reads the phase from the top bit.
struct MbarrierState {
  std::uint64_t pending : 21;  // arrivals
  std::uint64_t expected : 21;
  std::int64_t bytes : 21;  // that are expected, and have not been counted
  std::uint64_t phase : 1;
};

}  // namespace sim
