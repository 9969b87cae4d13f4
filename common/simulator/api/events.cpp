// The runtime's functions for events.
#include "common/simulator/api/api.hpp"

using namespace sim;

struct CUevent_st {  // NOLINT(readability-identifier-naming): what a cudaEvent_t points to
  bool is_timed;
  std::optional<VectorClock> recorded = {};
  std::shared_ptr<Capture> capture = {};
  Capture::Nodes captured = {};
};

namespace {

CUevent_st& alive(cudaEvent_t event) {
  device().resources.require(event, "event");
  return *event;
}

VectorClock work_before(cudaEvent_t event) {
  if (alive(event).capture)
    throw ApiError{cudaErrorCapturedEvent, "the event was recorded during a capture",
                   Code::capture};
  return event->recorded.value_or(VectorClock{});
}

double time_of(cudaEvent_t event, const std::string& role) {
  const VectorClock clock = work_before(event);
  if (!event->recorded || !event->is_timed) {
    throw ApiError{
        cudaErrorInvalidResourceHandle,
        "the " + role + (event->is_timed ? " event was never recorded" : " event has no timing"),
        Code::event};
  }
  if (!device().queue.is_finished(clock)) {
    throw ApiError{cudaErrorNotReady,
                   "nothing has waited for the GPU to reach the " + role + " event", Code::event};
  }
  return device().queue.end_time(clock);
}

}  // namespace

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api("cudaEventCreate", [&] {
    static auto& events =
        *new std::deque<CUevent_st>;  // never shrinks, so a stale handle is recognised
    *event = &events.emplace_back(CUevent_st{(flags & cudaEventDisableTiming) == 0});
    device().resources.acquire(*event, "an event");
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&] { device().resources.relinquish(&alive(event)); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api(__func__, [&] {
    alive(event).capture = device().capture_of(stream);
    if (event->capture) {
      event->capture->require_intact();
      event->captured = event->capture->tails[&device().queue.stream(stream)];
    } else {
      event->recorded = device().enqueue(stream, {});
    }
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags == cudaEventRecordDefault) return cudaEventRecord(event, stream);
  return api(__func__, [] { throw Unsupported{"events that a graph records"}; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api(__func__, [&] {
    if (alive(event).capture && !event->capture->has_ended) {
      return event->capture->wait(device().queue.stream(stream), event->captured);
    }
    const VectorClock awaited = work_before(event);
    const auto capture = device().capture_of(stream);
    if (!capture) return void(device().enqueue(stream, {}, awaited));
    if (!event->recorded) return;
    capture->is_spoilt = true;
    throw ApiError{cudaErrorStreamCaptureIsolation,
                   "a captured stream waits for an event from outside the capture", Code::capture};
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&] { device().queue.finish(work_before(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  bool is_finished = false;
  const cudaError_t error =
      api(__func__, [&] { is_finished = device().queue.poll(work_before(event)); });
  return error == cudaSuccess && !is_finished ? cudaErrorNotReady : error;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return api(__func__, [&] {
    const double began = time_of(start, "start");
    *milliseconds = static_cast<float>((time_of(stop, "stop") - began) / 1000);
  });
}
