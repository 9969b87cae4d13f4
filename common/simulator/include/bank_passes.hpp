// How many passes over the banks a request to shared memory takes.
#pragma once

#include "common/simulator/include/observer.hpp"

namespace sim::hardware {

struct BankPasses {
  int taken = 0;
  int ideal = 0;  // with no conflicts
};

// One pass serves 128 bytes. So a card takes 8-byte accesses 16 lanes at a time, and 16-byte
// accesses 8 lanes at a time, and only lanes of one such group can conflict. The groups of a load
// are twice as large if the lanes want their addresses in pairs.
BankPasses bank_passes(const Access& access);

}  // namespace sim::hardware
