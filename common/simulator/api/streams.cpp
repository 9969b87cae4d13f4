// The runtime's functions for streams, events and captures.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr int highest_priority = -5;

cudaError_t query(const char* function, Driver::Marker marker) {
  bool is_finished = false;
  const cudaError_t error = api(function, [&] { is_finished = driver().poll(marker); });
  return error == cudaSuccess && !is_finished ? cudaErrorNotReady : error;
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  const bool is_blocking = (flags & cudaStreamNonBlocking) == 0;
  return create("cudaStreamCreate", stream,
                NewStream{is_blocking, std::clamp(priority, highest_priority, 0)});
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  return api(__func__, [&] {
    if (lowest != nullptr) *lowest = 0;
    if (highest != nullptr) *highest = highest_priority;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&] { *priority = driver().stream(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&] { *flags = driver().stream(stream).flags; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return destroy(__func__, ObjectKind::stream, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&] { driver().wait(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return query(__func__, stream); }

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return submit(__func__, stream, [=] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  return submit(__func__, stream, [=] { callback(stream, cudaSuccess, data); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create("cudaEventCreate", event, NewEvent{(flags & cudaEventDisableTiming) == 0});
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return destroy(__func__, ObjectKind::event, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return submit(__func__, stream, EventRecord{event});
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return api(__func__, [] { throw Unsupported{"events that a graph records"}; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return submit(__func__, stream, EventWait{event});
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&] { driver().wait(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return query(__func__, event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return api(__func__, [&] {
    *milliseconds = static_cast<float>(driver().microseconds_between(start, stop) / 1000);
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&] { driver().begin_capture(stream, mode); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edges, std::size_t count,
                                          cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    if (edges != nullptr) throw Unsupported{"data on a graph's edges"};
    driver().begin_capture(stream, mode, graph, {after, after + count});
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const void* frame = __builtin_frame_address(0);
  return api(__func__, [&] {
    if (graph != nullptr) *graph = nullptr;
    cudaGraph_t captured = driver().end_capture(stream, frame);
    if (graph != nullptr) *graph = captured;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&] { *status = driver().stream(stream).capture; });
}
