// A kernel that is running, as its threads see it.
#pragma once

#include "common/simulator/engine/code.hpp"

namespace sim {

struct Grid {
  Kernel* kernel = nullptr;
  const Operation* operation = nullptr;  // has the shapes of the grid and of a block
  std::size_t dynamic_shared_bytes = 0;
  std::uint64_t most_resident_blocks = 1;
  int multiprocessors = 1;
  std::size_t stack_bytes = SIZE_MAX;  // that a card gives each thread for recursion
  Address grid_barrier = 0;            // the memory for it, in a cooperative launch
  bool others_may_write = false;       // work in another stream could run beside this
  bool has_explicit_cluster = false;   // even one of a single block

  // Filled in as it runs.
  std::array<std::vector<std::uint32_t>, 3> thread_index = {};  // x, y and z of each thread
  std::uint64_t changes = 0;                                    // to memory, other than local
  bool polls_host_memory = false;
};

}  // namespace sim
