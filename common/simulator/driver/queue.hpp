// Streams. Work runs as late as it may: only when the host waits for it, and then only what the
// host is waiting for. That is what makes a missing synchronisation show.
#pragma once

#include <deque>
#include <set>

#include "common/simulator/driver/work.hpp"

namespace sim {

void join(VectorClock& clock, const VectorClock& other);

class Queue {
 public:
  struct Stream {
    std::size_t number = 0;   // the default stream's is 0
    bool is_blocking = true;  // takes turns with the default stream
    int priority = 0;
    bool is_destroyed = false;
  };

  explicit Queue(const Observers& observers);

  // A handle is a number that is never used again.
  cudaStream_t create_stream(bool is_blocking, int priority = 0);
  // Throws an ApiError for a bad handle.
  Stream& stream(cudaStream_t handle);
  static bool take_turns(const Stream& a, const Stream& b);

  // Returns what must be finished for this work to be.
  VectorClock enqueue(const Stream& stream, Work work, const VectorClock& after = {});
  // Everything that the stream's next operation would wait for.
  VectorClock end_of(const Stream& stream) const;
  VectorClock end_of_own_work(const Stream& stream) const;

  void finish(const VectorClock& clock);
  void finish_everything();
  bool is_finished(const VectorClock& clock) const { return next_within(clock) == nullptr; }
  // Work is never finished at the first time of asking, and always at the second.
  bool poll(const VectorClock& clock);

  // The most recent operation that has not run, or null.
  const Operation* newest_pending(std::optional<cudaGraphNodeType> type = {}) const;
  const Operation* running() const { return running_; }
  bool is_empty() const { return pending_.empty(); }
  bool has_work_beside(const Operation& operation) const;

  // The virtual time at which finished work ended.
  double end_time(const VectorClock& clock) const;
  // Calls move the host's virtual clock on a little, and waiting moves it to the work's end.
  void count_call() { ++calls_, ++host_microseconds_; }
  std::uint64_t calls() const { return calls_; }
  std::uint64_t operations() const { return operations_; }  // that have been enqueued

  // After a kernel has failed, the rest of the work is dropped.
  cudaError_t sticky_error = cudaSuccess;

 private:
  struct Pending {
    Work work;
    double enqueued_at;
  };

  const Pending* next_within(const VectorClock& clock) const;
  void run_next(std::size_t stream);

  const Observers& observers_;
  std::deque<Stream> streams_;
  std::map<std::size_t, std::deque<Pending>> pending_;  // only of the streams that have any
  std::vector<std::vector<double>> end_times_;          // of each stream's finished operations
  std::set<VectorClock> polled_;
  const Operation* running_ = nullptr;
  std::uint64_t calls_ = 0;
  std::uint64_t operations_ = 0;
  double host_microseconds_ = 0;
};

}  // namespace sim
