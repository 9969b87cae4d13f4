// How long a warp would take if it had the card to itself.
//
// An instruction starts when its operands are ready. Between two branches ptxas may move any
// instruction forward, but not a load past a store that it might depend on.
#pragma once

#include <algorithm>
#include <array>
#include <deque>

#include "common/simulator/plugins/probe/costs.hpp"

namespace profile {

class WarpClock {
 public:
  double now() const { return now_; }

  // `first_register` keeps the registers of different functions apart.
  void issue(const Cost& cost, std::size_t first_register, double cycles_to_issue) {
    double& after_stores = after_stores_[cost.is_shared ? 1 : 0];
    start_ = cost.role == Cost::Role::loads && !cost.is_read_only ? after_stores : after_branch_;
    for (const std::uint32_t reg : cost.uses.read)
      start_ = std::max(start_, ready(first_register + reg));
    if (cost.role == Cost::Role::commits_copies) groups_.push_back(copies_land_);
    if (cost.role == Cost::Role::waits_for_copies) wait_for_copies(*cost.statement);
    // What is only an operand of later instructions holds nothing up yet.
    if (cycles_to_issue > 0) now_ = std::max(now_ + cycles_to_issue, start_);
    if (cost.role == Cost::Role::stores || cost.role == Cost::Role::is_atomic)
      after_stores = std::max(after_stores, start_);
    if (cost.role == Cost::Role::branches || cost.role == Cost::Role::waits_for_copies)
      wait_until(now_ + cycles_of_branch);
    for (const std::uint32_t reg : cost.uses.written)
      ready(first_register + reg) = start_ + cost.latency;
  }

  // The latest instruction's result comes from memory.
  void await(const Cost& cost, std::size_t first_register, double cycles) {
    if (cost.is_asynchronous) copies_land_ = std::max(copies_land_, start_ + cycles);
    for (const std::uint32_t reg : cost.uses.written)
      ready(first_register + reg) = std::max(ready(first_register + reg), start_ + cycles);
  }

  void wait_until(double time) {
    now_ = after_branch_ = std::max(now_, time);
    after_stores_.fill(now_);
  }

 private:
  static constexpr double cycles_of_branch = 8;

  double& ready(std::size_t reg) {
    if (reg >= ready_.size()) ready_.resize(reg + 64);
    return ready_[reg];
  }

  void wait_for_copies(const sim::ptx::Statement& wait) {
    if (wait.operands.empty()) groups_.push_back(copies_land_);
    for (const auto left = wait.operands.empty() ? 0 : wait.operands[0].value;
         groups_.size() > left; groups_.pop_front())
      start_ = std::max(start_, groups_.front());
  }

  double now_ = 0;
  double start_ = 0;  // of the latest instruction
  double after_branch_ = 0;
  std::array<double, 2> after_stores_ = {};  // to global memory, and to shared
  std::vector<double> ready_;                // by register
  double copies_land_ = 0;
  std::deque<double> groups_;  // of copies, and when each has landed
};

}  // namespace profile
