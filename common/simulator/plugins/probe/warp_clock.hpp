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

// Two times at once: if the data is in L2, and if it is in DRAM. Their difference tells how many
// trips to memory are not hidden behind other work.
using Cycles = double __attribute__((vector_size(16)));

inline Cycles later_of(Cycles a, Cycles b) { return a > b ? a : b; }

class WarpClock {
 public:
  Cycles now() const { return now_; }
  Cycles start_of_latest() const { return start_; }

  // `first_register` keeps the registers of different functions apart.
  void issue(const Cost& cost, std::size_t first_register, double cycles_to_issue) {
    // There are registers for the loads of about two turns.
    if (cost.is_unrolled && ++turns_ % 2 != 0) return;
    Cycles& after_stores = after_stores_[cost.is_shared ? 1 : 0];
    start_ = cost.role == Cost::Role::loads && !cost.is_read_only ? after_stores : after_branch_;
    for (const std::uint32_t reg : cost.uses.read)
      start_ = later_of(start_, ready(first_register + reg));
    if (cost.role == Cost::Role::commits_copies) groups_.push_back(copies_land_);
    if (cost.role == Cost::Role::waits_for_copies) wait_for_copies(*cost.statement);
    // What is only an operand of later instructions holds nothing up yet.
    if (cycles_to_issue > 0) now_ = later_of(now_ + cycles_to_issue, start_);
    if (cost.role == Cost::Role::stores || cost.role == Cost::Role::is_atomic)
      after_stores = later_of(after_stores, start_);
    if (cost.role == Cost::Role::branches || cost.role == Cost::Role::waits_for_copies)
      wait_until(now_ + cycles_of_branch + cost.stall);
    for (const std::uint32_t reg : cost.uses.written)
      ready(first_register + reg) = start_ + cost.latency;
  }

  // The latest instruction's result comes from memory.
  void await(const Cost& cost, std::size_t first_register, Cycles cycles) {
    if (cost.is_asynchronous) copies_land_ = later_of(copies_land_, start_ + cycles);
    for (const std::uint32_t reg : cost.uses.written)
      ready(first_register + reg) = later_of(ready(first_register + reg), start_ + cycles);
  }

  // Unlike a wait, this lets later instructions be moved before it.
  void hold_up(double cycles) { now_ += cycles; }

  void wait_until(Cycles time) {
    now_ = after_branch_ = later_of(now_, time);
    after_stores_.fill(now_);
  }

 private:
  static constexpr double cycles_of_branch = 8;

  Cycles& ready(std::size_t reg) {
    if (reg >= ready_.size()) ready_.resize(reg + 64);
    return ready_[reg];
  }

  void wait_for_copies(const sim::ptx::Statement& wait) {
    if (wait.operands.empty()) groups_.push_back(copies_land_);
    for (const auto left = wait.operands.empty() ? 0 : wait.operands[0].value;
         groups_.size() > left; groups_.pop_front())
      start_ = later_of(start_, groups_.front());
  }

  std::uint64_t turns_ = 0;
  Cycles now_ = {};
  Cycles start_ = {};  // of the latest instruction
  Cycles after_branch_ = {};
  std::array<Cycles, 2> after_stores_ = {};  // to global memory, and to shared
  std::vector<Cycles> ready_;                // by register
  Cycles copies_land_ = {};
  std::deque<Cycles> groups_;  // of copies, and when each has landed
};

}  // namespace profile
