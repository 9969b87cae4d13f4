#include "common/simulator/driver/captures.hpp"

#include <algorithm>

#include "common/simulator/driver/device.hpp"

namespace sim {

void Capture::require_intact() const {
  if (!is_spoilt) return;
  throw ApiError{cudaErrorStreamCaptureInvalidated, "an earlier error spoiled the capture",
                 Code::capture};
}

void Capture::spoil(cudaError_t error, const char* reason) {
  is_spoilt = true;
  throw ApiError{error, reason, Code::capture};
}

void Capture::add(const Queue::Stream& stream, Work work) {
  require_intact();
  Nodes& tail = tails[&stream];
  tail = {graph->add(std::move(work), tail)};
}

void Capture::wait(const Queue::Stream& stream, const Nodes& nodes) {
  Nodes& tail = tails[&stream];
  for (cudaGraphNode_t node : nodes) {
    if (std::ranges::count(tail, node) == 0) tail.push_back(node);
  }
}

bool Capture::is_joined() const {
  std::set<cudaGraphNode_t> awaited;
  for (Nodes left = tails.at(origin); !left.empty();) {
    cudaGraphNode_t node = left.back();
    left.pop_back();
    if (awaited.insert(node).second)
      left.insert(left.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(tails, [&](const auto& entry) {
    return std::ranges::all_of(entry.second,
                               [&](cudaGraphNode_t node) { return awaited.contains(node); });
  });
}

Capture& Captures::begin(const Queue::Stream& stream, cudaStreamCaptureMode mode,
                         cudaGraph_t graph) {
  return *active_.emplace_back(
      std::make_shared<Capture>(Capture{&stream, mode, graph, {{&stream, {}}}}));
}

void Captures::end(Capture& capture) {
  capture.has_ended = true;
  std::erase_if(active_, [](const auto& active) { return active->has_ended; });
}

std::shared_ptr<Capture> Captures::of(const Queue::Stream& stream) const {
  const auto found = std::ranges::find_if(
      active_, [&](const auto& capture) { return capture->tails.contains(&stream); });
  return found == active_.end() ? nullptr : *found;
}

const Trace* Captures::copy_that_uses(const void* start, std::size_t bytes) const {
  for (const auto& capture : active_) {
    const auto next = capture->heap.lower_bound(start);
    if (next != capture->heap.end() && next->first < static_cast<const char*>(start) + bytes)
      return &next->second;
  }
  return nullptr;
}

void Captures::refuse_if(const std::function<bool(const Capture&)>& is_in_the_way,
                         cudaError_t error, const char* reason) {
  bool refuses = false;
  for (const auto& capture : active_) {
    if (is_in_the_way(*capture)) refuses = capture->is_spoilt = true;
  }
  if (refuses) throw ApiError{error, reason, Code::capture};
}

void Captures::refuse_wait_for(const Queue::Stream& stream) {
  refuse_if([&](const Capture& capture) { return capture.tails.contains(&stream); },
            cudaErrorStreamCaptureUnsupported,
            "a stream cannot be waited for while it is being captured");
  const auto takes_turns = [&](const auto& entry) {
    return Queue::take_turns(stream, *entry.first);
  };
  refuse_if([&](const Capture& capture) { return std::ranges::any_of(capture.tails, takes_turns); },
            cudaErrorStreamCaptureImplicit,
            "the default stream would wait for one that is being captured");
}

void Captures::refuse_wait_for_device() {
  refuse_if([](const Capture&) { return true; }, cudaErrorStreamCaptureUnsupported,
            "a stream is being captured");
}

void Captures::refuse_unless_relaxed() {
  refuse_if(
      [](const Capture& capture) {
        return capture.thread == std::this_thread::get_id()
                   ? capture.mode != cudaStreamCaptureModeRelaxed
                   : capture.mode == cudaStreamCaptureModeGlobal;
      },
      cudaErrorStreamCaptureUnsupported, "a stream is being captured");
}

void Driver::begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode,
                           std::optional<cudaGraph_t> graph, const Nodes& after) {
  if (graph) device_.alive(*graph);
  const Queue::Stream& own = device_.queue.stream(stream);
  if (own.number == 0)
    throw ApiError{cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
                   Code::capture};
  if (device_.captures.of(own))
    throw ApiError{cudaErrorIllegalState, "the stream is being captured already", Code::capture};
  device_.captures.begin(own, mode, graph ? *graph : &device_.graphs.emplace_back())
      .wait(own, after);
}

cudaGraph_t Driver::end_capture(cudaStream_t stream, const void* frame) {
  const auto capture = device_.capture_of(stream);
  if (!capture || capture->origin != &device_.queue.stream(stream))
    throw ApiError{cudaErrorIllegalState, "no capture began on this stream", Code::capture};
  device_.captures.end(*capture);
  capture->require_intact();
  if (!capture->is_joined()) {
    throw ApiError{cudaErrorStreamCaptureUnjoined,
                   "another stream has joined the capture, and this one has not waited for it",
                   Code::capture};
  }
  // The stack grows down, so what lies below `frame` belonged to a function that has returned.
  if (!capture->locals.empty() &&
      capture->locals.begin()->first < device_.context.memory.host->stack_end(frame)) {
    device_.report(
        {Severity::fatal, Code::dangling_copy,
         "a copy keeps the address of a local variable, which is gone when the graph runs",
         capture->locals.begin()->second});
  }
  if (!device_.resources.is_alive(capture->graph))
    device_.resources.acquire(ObjectKind::graph, capture->graph);
  return capture->graph;
}

}  // namespace sim
