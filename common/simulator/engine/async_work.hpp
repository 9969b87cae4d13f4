// Bulk copies and products that have started. Each finishes as late as it may: when a thread waits
// for it.
#pragma once

#include <deque>
#include <functional>

#include "common/simulator/include/observer.hpp"

namespace sim {

class Warp;

// Makes a copy's writes complete. The warp is any of the block that has the pending copy.
using Completion = std::function<void(Warp&)>;

struct PendingLoad {
  AsyncWork work;
  int bytes = 0;
  Completion complete = {};
};

struct PendingStore {
  AsyncWork work;
  std::uint32_t group = 0;
  Completion complete = {};
  bool has_read = false;  // its source
};

struct PendingProduct {
  AsyncWork work;
  std::uint32_t group = 0;
};

// Of one warp.
struct AsyncState {
  std::vector<PendingStore> stores;
  PerLane<std::uint32_t> store_groups = {};  // that have been committed
  std::deque<PendingProduct> products;
  std::uint32_t product_groups = 0;
  bool has_wgmma_fence = false;
  int registers = 0;  // of each thread, as setmaxnreg has left them
  bool waits_for_registers = false;

  Lanes polling = 0;  // an mbarrier
  PerLane<Address> polled = {};
  std::uint32_t failed_polls = 0;  // since the grid last made a change
  std::uint64_t changes_seen = 0;
  std::uint64_t turns_since_poll = 0;
};

}  // namespace sim
