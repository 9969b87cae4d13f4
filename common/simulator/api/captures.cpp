// The runtime's functions that capture a stream's work in a graph.
#include "common/simulator/runtime/device.hpp"

using namespace sim;

namespace {

// The stack grows down, so what lies below `frame` belonged to a function that has returned.
void check_locals(const Capture& capture, const void* frame) {
  if (capture.locals.empty() || capture.locals.begin()->first >= frame) return;
  report({Severity::fatal, topic::dangling_copy,
          "a copy keeps the address of a local variable, which is gone when the graph runs",
          capture.locals.begin()->second});
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    const Queue::Stream& own = device().queue.stream(stream);
    if (own.number == 0)
      throw Refusal{cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
                    topic::capture};
    if (capture_of(stream))
      throw Refusal{cudaErrorIllegalState, "the stream is being captured already", topic::capture};
    device().captures.begin(own, mode, &device().graphs.emplace_back());
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const void* frame = __builtin_frame_address(0);
  return api(__func__, [&] {
    *graph = nullptr;
    const std::shared_ptr<Capture> capture = capture_of(stream);
    if (!capture || capture->origin != &device().queue.stream(stream)) {
      throw Refusal{cudaErrorIllegalState, "no capture began on this stream", topic::capture};
    }
    device().captures.end(*capture);
    capture->require_intact();
    if (!capture->is_joined()) {
      throw Refusal{cudaErrorStreamCaptureUnjoined,
                    "another stream has joined the capture, and this one has not waited for it",
                    topic::capture};
    }
    check_locals(*capture, frame);
    *graph = capture->graph;
    device().resources.acquire(*graph, "a graph");
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&] {
    const std::shared_ptr<Capture> capture = capture_of(stream);
    *status = !capture             ? cudaStreamCaptureStatusNone
              : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
  });
}
