// The program's own functions, as work in a stream or a graph.
#pragma once

#include "common/simulator/runtime/work.hpp"

namespace sim {

Work host_work(const std::function<void()>& function);

}  // namespace sim
