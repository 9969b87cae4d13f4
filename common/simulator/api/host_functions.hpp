// The program's own functions, as work in a stream or a graph.
#pragma once

#include "common/simulator/driver/work.hpp"

namespace sim {

Work host_work(const std::function<void()>& function);

// Runs those that are waiting, for host code that seems to be waiting for one by its own means.
void run_host_functions();

}  // namespace sim
