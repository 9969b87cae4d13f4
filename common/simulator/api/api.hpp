// What every function of the runtime starts from.
#pragma once

#include "common/simulator/driver/device.hpp"
#include "common/simulator/include/simulation.hpp"

namespace sim {

inline Device& device() { return simulation().device(); }

inline cudaError_t api(const char* name, const std::function<void()>& body = [] {}) {
  return device().call(name, body);
}

}  // namespace sim
