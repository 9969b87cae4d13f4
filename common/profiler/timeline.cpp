#include "common/profiler/timeline.hpp"

#include <algorithm>
#include <map>

namespace profile {

using Kind = OperationRecord::Kind;

double seconds_of_transfer(const DeviceSpec& gpu, const OperationRecord& operation) {
  const double rate = operation.kind != Kind::to_device && operation.kind != Kind::to_host
                          ? gpu.dram_bytes_per_second()
                      : operation.is_pageable ? measured::pageable_bytes_per_second
                                              : gpu.pinned_bytes_per_second;
  return operation.bytes > 0 ? measured::launch_seconds + operation.bytes / rate : 0;
}

double schedule(std::vector<Span>& spans) {
  std::vector<Span*> as_enqueued;
  as_enqueued.reserve(spans.size());
  for (Span& span : spans) as_enqueued.push_back(&span);
  std::ranges::sort(as_enqueued, {}, [](const Span* span) { return span->operation.id; });

  std::map<std::uint64_t, double> ends;
  std::map<Kind, double> engine_is_free;  // there is one for each direction of copies
  double host = 0;
  double last = 0;
  std::size_t awaited = 0;
  for (Span* span : as_enqueued) {
    // The simulator runs an operation only when the host waits for it.
    const std::uint64_t ended = span->operation.waited_for - as_enqueued[0]->operation.waited_for;
    for (; awaited < std::min<std::size_t>(ended, spans.size()); ++awaited)
      host = std::max(host, spans[awaited].end());
    const Kind kind = span->operation.kind;
    double& is_free =
        engine_is_free[kind == Kind::to_device || kind == Kind::to_host ? kind : Kind::kernel];
    span->start = std::max(host, is_free);
    for (const std::uint64_t earlier : span->operation.after)
      span->start = std::max(span->start, ends[earlier]);
    is_free = std::max(is_free, host) + span->seconds * span->share_of_card;
    if (span->share_of_card >= 1) is_free = span->end();
    last = std::max(last, ends[span->operation.id] = span->end());
  }
  return last;
}

}  // namespace profile
