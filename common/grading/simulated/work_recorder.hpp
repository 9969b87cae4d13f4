// The observer that lists a call's QueuedWork, in the order in which it runs.
#pragma once

#include <bit>

#include "common/grading/queued_work.hpp"

namespace grading {

class WorkRecorder : public sim::Observer {
 public:
  void restart() {
    work_.clear();
    queued_.clear();
  }
  const std::vector<QueuedWork>& work() const { return work_; }

  // The simulator runs work only when the host waits for it, so each piece has been waited for
  // by the thread in which it runs.
  void on_enqueue(const sim::Operation& operation) override {
    queued_[operation.id] = {.thread = own_thread(), .finished_before = work_.size()};
  }

  void on_start(const sim::Operation& operation) override {
    QueuedWork& work = work_.emplace_back(queued_[operation.id]);
    work.operation = operation;
    work.waiting_thread = own_thread();
  }

  void on_transfer(const sim::Transfer& transfer) override {
    if (work_.empty() || !transfer.region->is_on_host()) return;
    (transfer.writes ? work_.back().bytes_to_pinned : work_.back().bytes_from_pinned) +=
        transfer.bytes;
  }

  void on_access(const sim::Access& access) override {
    if (work_.empty() || !access.kind.writes || access.kind.completes_async_copy ||
        access.region->space == sim::Space::shared)
      return;
    work_.back().bytes_written += std::uint64_t{access.width} * std::popcount(access.lanes);
  }

 private:
  std::size_t own_thread() {
    thread_local const std::size_t number = threads_++;
    return number;
  }

  std::size_t threads_ = 0;
  std::vector<QueuedWork> work_;
  std::map<std::uint64_t, QueuedWork> queued_;  // by the id of an operation
};

}  // namespace grading
