// The runtime's functions that capture a stream's work in a graph.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

// The stack grows down, so what lies below `frame` belonged to a function that has returned.
void check_locals(const Capture& capture, const void* frame) {
  if (capture.locals.empty() || capture.locals.begin()->first >= frame) return;
  device().report(
      {Severity::fatal, Code::dangling_copy,
       "a copy keeps the address of a local variable, which is gone when the graph runs",
       capture.locals.begin()->second});
}

const Queue::Stream& capturable(cudaStream_t stream) {
  const Queue::Stream& own = device().queue.stream(stream);
  if (own.number == 0)
    throw ApiError{cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
                   Code::capture};
  if (device().capture_of(stream))
    throw ApiError{cudaErrorIllegalState, "the stream is being captured already", Code::capture};
  return own;
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    device().captures.begin(capturable(stream), mode, &device().graphs.emplace_back());
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* edges, std::size_t count,
                                          cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    if (edges != nullptr) throw Unsupported{"data on a graph's edges"};
    device().resources.require(graph, "graph");
    const Queue::Stream& own = capturable(stream);
    device().captures.begin(own, mode, graph);
    device().capture_of(stream)->wait(own, {dependencies, dependencies + count});
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const void* frame = __builtin_frame_address(0);
  return api(__func__, [&] {
    if (graph != nullptr) *graph = nullptr;
    const std::shared_ptr<Capture> capture = device().capture_of(stream);
    if (!capture || capture->origin != &device().queue.stream(stream)) {
      throw ApiError{cudaErrorIllegalState, "no capture began on this stream", Code::capture};
    }
    device().captures.end(*capture);
    capture->require_intact();
    if (!capture->is_joined()) {
      throw ApiError{cudaErrorStreamCaptureUnjoined,
                     "another stream has joined the capture, and this one has not waited for it",
                     Code::capture};
    }
    check_locals(*capture, frame);
    if (graph != nullptr) *graph = capture->graph;
    if (!device().resources.is_alive(capture->graph))
      device().resources.acquire(capture->graph, "a graph");
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&] {
    const std::shared_ptr<Capture> capture = device().capture_of(stream);
    *status = !capture             ? cudaStreamCaptureStatusNone
              : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                   : cudaStreamCaptureStatusActive;
  });
}
