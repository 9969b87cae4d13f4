#include "common/simulator/runtime/queue.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "common/simulator/runtime/access.hpp"
#include "common/simulator/runtime/block.hpp"
#include "common/simulator/runtime/errors.hpp"

namespace sim {
namespace {

constexpr double microseconds_per_operation = 2;

struct Operation {
  OperationInfo info;
  Work work;
  double enqueued_at;
};

struct Stream {
  bool blocking = true;  // takes turns with the default stream
  bool destroyed = false;
  std::deque<Operation> pending = {};
  std::vector<double> end_times = {};  // of the finished operations
  std::shared_ptr<Capture> capture = {};
};

// A handle is a number that is never used again.
SIM_STATE std::map<cudaStream_t, Stream> streams{{cudaStreamLegacy, {}}, {cudaStreamPerThread, {}}};

Stream& find(cudaStream_t handle) {
  const auto found = streams.find(handle == nullptr ? cudaStreamLegacy : handle);
  if (found == streams.end() || found->second.destroyed) {
    throw Refusal{cudaErrorInvalidResourceHandle, "the stream has been destroyed or never created"};
  }
  return found->second;
}

void join(Frontier& frontier, const Frontier& other) {
  for (const auto& [stream, count] : other) frontier[stream] = std::max(frontier[stream], count);
}

void run_next(Stream& stream) {
  Operation operation = std::move(stream.pending.front());
  stream.pending.pop_front();
  double time = std::max(operation.enqueued_at, end_time(operation.info.waits_for));
  if (!operation.work.is_marker && sticky_error == cudaSuccess) {
    begin_operation(std::move(operation.info));
    actor = the_copy_engine;
    time += microseconds_per_operation + operation.work.run();
    settle_accesses();
    actor = the_host;
    tick();
  }
  stream.end_times.push_back(time);
}

// The stream whose next operation is the oldest one within `frontier`, or null.
Stream* next_within(const Frontier& frontier) {
  Stream* next = nullptr;
  for (const auto& [handle, count] : frontier) {
    Stream& stream = streams.at(handle);
    if (stream.end_times.size() >= count) continue;
    if (next == nullptr ||
        stream.pending.front().info.enqueued < next->pending.front().info.enqueued) {
      next = &stream;
    }
  }
  return next;
}

// The most recent operation that has not run, or null.
const Operation* newest_pending(bool count_markers) {
  const Operation* newest = nullptr;
  for (const auto& [handle, stream] : streams) {
    for (const Operation& operation : stream.pending) {
      if (operation.work.is_marker && !count_markers) continue;
      if (newest == nullptr || operation.info.enqueued > newest->info.enqueued) newest = &operation;
    }
  }
  return newest;
}

}  // namespace

double host_microseconds = 0;

cudaStream_t create_stream(bool blocking) {
  auto* handle = reinterpret_cast<cudaStream_t>(streams.size() + 1);  // NOLINT(*-int-to-ptr)
  streams[handle].blocking = blocking;
  return handle;
}

void destroy_stream(cudaStream_t stream) {
  if (is_default_stream(stream)) {
    throw Refusal{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed"};
  }
  find(stream).destroyed = true;  // its work still runs
}

bool is_default_stream(cudaStream_t stream) {
  return stream == nullptr || stream == cudaStreamLegacy;
}

Frontier end_of(cudaStream_t handle) {
  const Stream& own = find(handle);
  Frontier frontier;
  for (auto& [other_handle, other] : streams) {
    const bool takes_turns = own.blocking && other.blocking &&
                             (is_default_stream(handle) || is_default_stream(other_handle));
    if (!takes_turns && &other != &own) continue;
    if (other.capture) {
      other.capture->invalidated = true;
      throw Refusal{
          &other == &own ? cudaErrorStreamCaptureUnsupported : cudaErrorStreamCaptureImplicit,
          &other == &own ? "a stream cannot be waited for while it is being captured"
                         : "the default stream would wait for one that is being captured",
          "capture"};
    }
    if (!other.pending.empty()) join(frontier, other.pending.back().info.waits_for);
  }
  return frontier;
}

Frontier enqueue(cudaStream_t handle, Work work, const Frontier& after) {
  if (handle == nullptr) handle = cudaStreamLegacy;
  Stream& stream = find(handle);
  if (stream.capture) {
    if (stream.capture->invalidated) {
      throw Refusal{cudaErrorStreamCaptureInvalidated, "an earlier error spoiled the capture",
                    "capture"};
    }
    if (!work.is_marker) stream.capture->nodes.push_back(std::move(work));
    return {};
  }
  Frontier waits_for = end_of(handle);
  join(waits_for, after);
  waits_for[handle] = stream.end_times.size() + stream.pending.size() + 1;
  OperationInfo info{work.name, work.origin, handle, tick(), waits_for};
  stream.pending.push_back({std::move(info), std::move(work), host_microseconds});
  return waits_for;
}

bool is_finished(const Frontier& frontier) { return next_within(frontier) == nullptr; }

void finish(const Frontier& frontier) {
  while (Stream* stream = next_within(frontier)) run_next(*stream);
  host_microseconds = std::max(host_microseconds, end_time(frontier));
}

void finish_everything() {
  // Newest first: the order least like the one that a missing dependency relies on.
  while (const Operation* newest = newest_pending(true)) finish(Frontier(newest->info.waits_for));
}

double end_time(const Frontier& frontier) {
  double time = 0;
  for (const auto& [handle, count] : frontier) {
    const std::vector<double>& times = streams.at(handle).end_times;
    if (!times.empty())
      time = std::max(time, times[std::min<std::size_t>(count, times.size()) - 1]);
  }
  return time;
}

std::shared_ptr<Capture>& capture_of(cudaStream_t stream) { return find(stream).capture; }

void end_capture(Capture& capture) {
  capture.ended = true;
  for (auto& [handle, stream] : streams) {
    if (stream.capture && stream.capture->ended) stream.capture.reset();
  }
}

void refuse_during_capture() {
  for (auto& [handle, stream] : streams) {
    if (!stream.capture || stream.capture->mode == cudaStreamCaptureModeRelaxed) continue;
    stream.capture->invalidated = true;
    throw Refusal{cudaErrorStreamCaptureUnsupported, "a stream is being captured", "capture"};
  }
}

void check_idle() {
  const Operation* waiting = newest_pending(false);
  if (waiting == nullptr) return;
  const bool on_default = is_default_stream(waiting->info.stream);
  report({Severity::fatal, "unfinished-work",
          waiting->info.name + " is still waiting to run, on " +
              (on_default ? "the default stream" : "a stream that nothing has waited for"),
          waiting->info.origin});
}

}  // namespace sim
