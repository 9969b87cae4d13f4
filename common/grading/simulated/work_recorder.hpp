// The observer that lists a call's QueuedWork, in the order in which it runs.
#pragma once

#include <bit>

#include "common/grading/queued_work.hpp"

namespace grading {

class WorkRecorder : public sim::Observer {
 public:
  void restart() {
    work_.clear();
    finished_before_.clear();
  }
  const std::vector<QueuedWork>& work() const { return work_; }

  // The simulator runs work only when the host waits for it, so the host has waited for all that
  // ran.
  void on_enqueue(const sim::Operation& operation) override {
    finished_before_[operation.id] = work_.size();
  }

  void on_start(const sim::Operation& operation) override {
    work_.push_back({operation, finished_before_[operation.id]});
  }

  void on_transfer(const sim::Transfer& transfer) override {
    if (work_.empty() || !transfer.region->is_on_host()) return;
    (transfer.writes ? work_.back().bytes_to_pinned : work_.back().bytes_from_pinned) +=
        transfer.bytes;
  }

  void on_access(const sim::Access& access) override {
    if (work_.empty() || !access.kind.writes || access.region->space == sim::Space::shared) return;
    work_.back().bytes_written += std::uint64_t{access.width} * std::popcount(access.lanes);
  }

 private:
  std::vector<QueuedWork> work_;
  std::map<std::uint64_t, std::size_t> finished_before_;  // by the id of an operation
};

}  // namespace grading
