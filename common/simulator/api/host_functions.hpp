// The program's own functions, as work in a stream or a graph.
#pragma once

#include "common/simulator/runtime/device.hpp"

namespace sim {

inline Work host_work(const std::function<void()>& function) {
  const auto run = [function](const Operation&) {
    Inside::is_inside = false;  // its accesses are to be watched
    function();
    Inside::is_inside = true;
    return 0.0;
  };
  return {operation_of("a host function"), run, cudaGraphNodeTypeHost};
}

}  // namespace sim
