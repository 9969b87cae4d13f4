// Begins and ends captures, and tells of them.
#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

[[noreturn]] void refuse_capture(cudaError_t error, const char* reason) {
  throw ApiError{error, reason, Code::capture};
}

void require_whole(const Capture& capture) {
  if (capture.mode != cudaStreamCaptureModeRelaxed && capture.thread != std::this_thread::get_id())
    refuse_capture(cudaErrorStreamCaptureWrongThread, "another thread began the capture");
  capture.require_intact();
  if (!capture.is_joined()) {
    refuse_capture(cudaErrorStreamCaptureUnjoined,
                   "another stream has joined the capture, and this one has not waited for it");
  }
}

}  // namespace

void Driver::begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode,
                           std::optional<cudaGraph_t> graph, const Nodes& after) {
  if (graph) device_.graphs.require_members(*graph, after);
  const Queue::Stream& own = device_.queue.stream(stream);
  if (own.number == 0)
    refuse_capture(cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured");
  if (device_.captures.of(own))
    refuse_capture(cudaErrorIllegalState, "the stream is being captured already");
  device_.captures.begin(own, mode, graph ? *graph : &device_.graphs.create()).wait(own, after);
}

cudaGraph_t Driver::end_capture(cudaStream_t stream, const void* frame) {
  const auto capture = device_.capture_of(stream);
  if (!capture) refuse_capture(cudaErrorIllegalState, "no capture began on this stream");
  if (capture->origin != &device_.queue.stream(stream))
    capture->spoil(cudaErrorStreamCaptureUnmatched, "the capture began on another stream");
  device_.captures.end(*capture);
  // The program may have destroyed the graph, or some of its nodes.
  for (const auto& [member, tail] : capture->tails)
    device_.graphs.require_members(capture->graph, tail);
  require_whole(*capture);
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

CaptureInfo Driver::capture(cudaStream_t stream) {
  const Queue::Stream& own = device_.queue.stream(stream);
  if (device_.captures.is_any_implied_by(own)) throw HarmlessError{cudaErrorStreamCaptureImplicit};
  const auto active = device_.captures.of(own);
  if (!active) return {};
  return {active->is_spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive,
          active->number, active->graph, active->tails[&own]};
}

void Driver::set_capture_tail(cudaStream_t stream, const Nodes& tail) {
  const auto active = device_.capture_of(stream);
  if (!active) refuse_capture(cudaErrorIllegalState, "the stream is not being captured");
  active->require_intact();
  device_.graphs.require_members(active->graph, tail);
  active->tails[&device_.queue.stream(stream)] = tail;
}

void Driver::refuse_in_capture(OptionalStream stream) {
  if (!stream) return device_.captures.refuse_unless_relaxed();
  if (const auto active = device_.capture_of(*stream))
    active->spoil(cudaErrorStreamCaptureUnsupported, "this call cannot be captured");
  device_.captures.refuse_wait_for(device_.queue.stream(*stream));
}

}  // namespace sim
