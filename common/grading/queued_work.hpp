// A kernel, a copy or a fill, with all that decides what it could run beside.
#pragma once

#include "common/simulator/include/observer.hpp"

namespace grading {

struct QueuedWork {
  sim::Operation operation = {};
  std::size_t thread = 0;           // of the host, that queued it
  std::size_t finished_before = 0;  // how much of the list had been waited for by then
  std::size_t waiting_thread = 0;   // that first waited for it
  std::uint64_t bytes_from_pinned = 0;
  std::uint64_t bytes_to_pinned = 0;
  std::uint64_t bytes_written = 0;  // by a kernel, to any memory but shared
};

}  // namespace grading
