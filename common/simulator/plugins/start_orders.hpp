// The launch policy that starts blocks in a StartOrder.
#pragma once

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/launch_policy.hpp"
#include "common/simulator/include/start_order.hpp"
#include "common/simulator/interface/card.hpp"

namespace sim {

class StartOrders : public LaunchPolicy {
 public:
  void plan(const PendingLaunch& launch, Schedule& schedule) override {
    if (order == StartOrder::crowded) {
      schedule.fewest_resident_at_first = 100;
      schedule.starvation = 1'100'000;
    }
    if (order != StartOrder::backwards) return;
    schedule.order = Schedule::Order::descending;
    schedule.most_resident = launch.grid.most_resident_blocks /
                             (large_width.multiprocessors / launch.grid.multiprocessors);
  }

  StartOrder order = StartOrder::shuffled;
};

}  // namespace sim
