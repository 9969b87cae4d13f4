// Something to put in a stream or a graph.
#pragma once

#include <driver_types.h>

#include <functional>

#include "common/simulator/include/observer.hpp"

namespace sim {

struct Work {
  Operation operation = {};
  // Returns the virtual microseconds that it took. An event's record or wait has none.
  std::function<double(const Operation&)> run = {};
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
};

// The operation of the runtime function that is being called.
inline Operation operation_of(std::string name, const void* target = nullptr,
                              Operation::Kind kind = Operation::Kind::other) {
  return {
      .name = std::move(name), .origin = host_trace(), .target = address_of(target), .kind = kind};
}

}  // namespace sim
