#include "common/simulator/driver/queue.hpp"

#include <algorithm>

#include "common/simulator/engine/context.hpp"
#include "common/simulator/interface/per_thread.hpp"

namespace sim {
namespace {

constexpr double microseconds_per_operation = 2;

bool waits_for(const Operation& later, const Operation& earlier) {
  const auto awaited = later.waits_for.find(earlier.stream);
  return awaited != later.waits_for.end() &&
         awaited->second >= earlier.waits_for.at(earlier.stream);
}

}  // namespace

void join(VectorClock& clock, const VectorClock& other) {
  for (const auto& [stream, count] : other) clock[stream] = std::max(clock[stream], count);
}

Queue::Queue(const Observers& observers) : observers_(observers) {
  create_stream(true);  // cudaStreamLegacy
  create_stream(true);  // takes the number of cudaStreamPerThread
}

cudaStream_t Queue::create_stream(bool is_blocking, int priority) {
  streams_.push_back({streams_.size(), is_blocking, priority});
  end_times_.emplace_back();
  return static_cast<cudaStream_t>(as_pointer(streams_.size()));
}

Queue::Stream& Queue::stream(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (handle == nullptr && has_own_default_stream)) {
    thread_local cudaStream_t own = create_stream(true);
    handle = own;
  }
  const std::size_t number = handle == nullptr ? 0 : address_of(handle) - 1;
  if (number >= streams_.size() || streams_[number].is_destroyed) {
    throw ApiError{cudaErrorInvalidResourceHandle,
                   "the stream has been destroyed or never created"};
  }
  return streams_[number];
}

bool Queue::take_turns(const Stream& a, const Stream& b) {
  return a.number == b.number ||
         (a.is_blocking && b.is_blocking && (a.number == 0 || b.number == 0));
}

VectorClock Queue::end_of(const Stream& stream) const {
  VectorClock clock;
  for (const auto& [number, pending] : pending_) {
    if (take_turns(stream, streams_[number])) join(clock, pending.back().work.operation.waits_for);
  }
  return clock;
}

VectorClock Queue::end_of_own_work(const Stream& stream) const {
  const auto own = pending_.find(stream.number);
  return own == pending_.end() ? VectorClock() : own->second.back().work.operation.waits_for;
}

VectorClock Queue::enqueue(const Stream& stream, Work work, const VectorClock& after) {
  VectorClock awaited = end_of(stream);
  join(awaited, after);
  std::erase_if(awaited,
                [&](const auto& entry) { return entry.second <= end_times_[entry.first].size(); });
  std::deque<Pending>& pending = pending_[stream.number];
  awaited[stream.number] = end_times_[stream.number].size() + pending.size() + 1;
  work.operation.id = ++operations_;
  work.operation.stream = stream.number;
  work.operation.waits_for = awaited;
  if (work.run) observers_.tell<&Observer::on_enqueue>(work.operation);
  pending.push_back({std::move(work), host_microseconds_});
  return awaited;
}

void Queue::run_next(std::size_t stream) {
  const auto [work, enqueued_at] = std::move(pending_[stream].front());
  pending_[stream].pop_front();
  if (pending_[stream].empty()) pending_.erase(stream);
  double time = std::max(enqueued_at, end_time(work.operation.waits_for));
  if (work.run) {
    running_ = &work.operation;
    observers_.tell<&Observer::on_start>(work.operation);
    try {
      if (sticky_error == cudaSuccess)
        time += microseconds_per_operation + work.run(work.operation);
    } catch (const KernelStopped& stop) {
      sticky_error = stop.error;
    }
    observers_.tell<&Observer::on_end>(work.operation);
    running_ = nullptr;
  }
  end_times_[stream].push_back(time);
}

// The oldest operation within `clock` that has not run, or null.
const Queue::Pending* Queue::next_within(const VectorClock& clock) const {
  const Pending* next = nullptr;
  for (const auto& [stream, count] : clock) {
    if (end_times_[stream].size() >= count) continue;
    const Pending& first = pending_.at(stream).front();
    if (next == nullptr || first.work.operation.id < next->work.operation.id) next = &first;
  }
  return next;
}

void Queue::finish(const VectorClock& clock) {
  while (const Pending* next = next_within(clock)) run_next(next->work.operation.stream);
  host_microseconds_ = std::max(host_microseconds_, end_time(clock));
  if (pending_.empty()) polled_.clear();
}

// Newest first: the order least like the one that a missing dependency relies on.
void Queue::finish_everything() {
  const auto newest = [](const auto& entry) { return entry.second.back().work.operation.id; };
  while (!pending_.empty()) {
    finish(VectorClock(
        std::ranges::max_element(pending_, {}, newest)->second.back().work.operation.waits_for));
  }
}

bool Queue::poll(const VectorClock& clock) {
  if (!is_finished(clock) && polled_.insert(clock).second) return false;
  finish(clock);
  return true;
}

const Operation* Queue::newest_pending(std::optional<cudaGraphNodeType> type) const {
  const Operation* newest = nullptr;
  for (const auto& [stream, pending] : pending_) {
    for (const auto& [work, time] : pending) {
      if (work.run && type.value_or(work.type) == work.type &&
          (newest == nullptr || work.operation.id > newest->id))
        newest = &work.operation;
    }
  }
  return newest;
}

bool Queue::has_work_beside(const Operation& operation) const {
  return std::ranges::any_of(pending_, [&](const auto& entry) {
    return !waits_for(entry.second.front().work.operation, operation);
  });
}

double Queue::end_time(const VectorClock& clock) const {
  double time = 0;
  for (const auto& [stream, count] : clock) {
    const std::vector<double>& times = end_times_[stream];
    if (!times.empty())
      time = std::max(time, times[std::min<std::size_t>(count, times.size()) - 1]);
  }
  return time;
}

}  // namespace sim
