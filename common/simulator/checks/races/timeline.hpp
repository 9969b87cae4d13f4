// Hands out times, and knows whose each one is.
//
// A block, a copy or the host takes a span of times, and another when that is used up. Times thus
// grow within a block, and from one operation to the next, but say nothing of two blocks' order.
#pragma once

#include <deque>
#include <map>

#include "common/simulator/checks/races/shadow.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

class Timeline {
 public:
  static constexpr Time span = 16;

  struct Owner {
    const Operation* operation = nullptr;  // null for host code
    std::uint64_t block = 0;
    std::uint32_t releases = 0;  // how many the operation had made when the span was taken
  };

  void enqueue(const Operation& operation);
  void start(const Operation& operation);
  void end();

  // With nothing enqueued, all that has happened is before all that will.
  bool is_idle() const { return enqueued_at_.empty() && running_ == nullptr; }
  bool is_half_used() const { return clock_ > UINT32_MAX / 2; }
  Time next_span() const { return clock_; }
  const Operation* running() const { return running_; }

  // Returns the span's first time.
  Time take_span(std::uint64_t block = 0, std::uint32_t releases = 0);
  // For a copy, or for host code.
  Time now();

  // Every earlier time happens before the running operation, or before host code if none runs.
  Time unsettled() const { return running_ != nullptr ? unsettled_ : clock_; }
  // Whether all the times from there on are the running operation's own.
  bool follows_all() const { return follows_all_; }
  // These are for times from unsettled() on.
  const Owner& owner(Time time) const { return owners_[(time - base_) / span]; }
  bool is_waited_for(const Operation* other) const;

 private:
  Time clock_ = span;
  Time base_ = span;
  Time now_ = 0;
  std::vector<Owner> owners_;
  std::map<std::uint64_t, Time> enqueued_at_;
  std::deque<Operation> operations_;  // those started since the device was idle
  const Operation* running_ = nullptr;
  Time unsettled_ = 0;
  bool follows_all_ = false;  // the latest operation came after everything before it
};

}  // namespace sim
