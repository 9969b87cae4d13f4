// The launch policy of a sample, which cuts each operation short after about a budget of work.
//
// A kernel runs its first block, its last, and some others. What is reported is still true of a
// whole run: once anything has been cut short, memory holds wrong values, so a kernel is left out
// if its addresses or branches depend on what it loads.
#pragma once

#include "common/simulator/engine/context.hpp"
#include "common/simulator/engine/grid.hpp"
#include "common/simulator/include/launch_policy.hpp"

namespace sim {

class Sampling : public LaunchPolicy {
 public:
  Sampling(Context& context, std::uint64_t budget) : progress_(context.progress), budget_(budget) {
    context.memory.only_reserve(2 * budget);
  }

  bool is_cut_short() const { return is_cut_short_; }

  void plan(const PendingLaunch& launch, Schedule& schedule) override {
    if (is_cut_short_ && launch.grid.kernel->is_data_dependent) schedule.is_skipped = true;
    if (schedule.order == Schedule::Order::shuffled) schedule.order = Schedule::Order::ends_first;
    schedule.most_resident_at_first = 2;
    schedule.stall = Schedule::Stall::prove_if_all_started;
    // After one budget no more blocks start. The rest have as much again in which to finish.
    schedule.may_start_block = [this, end = progress_.work + budget_] {
      return progress_.work <= end;
    };
    schedule.may_go_on = [this, end = progress_.work + 2 * budget_] {
      return progress_.work <= end;
    };
  }

  void on_unfinished() override { is_cut_short_ = true; }

  bool allows(std::uint64_t work) override {
    is_cut_short_ = is_cut_short_ || work > budget_;
    return work <= budget_;
  }

 private:
  const Progress& progress_;
  std::uint64_t budget_;
  bool is_cut_short_ = false;
};

}  // namespace sim
