// Puts commands in streams, and waits for streams and events.
#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

VectorClock work_before(Device& device, Driver::Marker marker) {
  if (const auto* stream = std::get_if<cudaStream_t>(&marker)) return device.end_of(*stream);
  const CUevent_st& event = device.alive(std::get<cudaEvent_t>(marker));
  if (event.capture)
    throw ApiError{cudaErrorCapturedEvent, "the event was recorded during a capture",
                   Code::capture};
  return event.recorded.value_or(VectorClock{});
}

double time_of(Device& device, cudaEvent_t event, const std::string& role) {
  const VectorClock clock = work_before(device, event);
  if (!event->recorded || !event->is_timed) {
    throw ApiError{
        cudaErrorInvalidResourceHandle,
        "the " + role + (event->is_timed ? " event was never recorded" : " event has no timing"),
        Code::event};
  }
  if (!device.queue.is_finished(clock)) {
    throw ApiError{cudaErrorNotReady,
                   "nothing has waited for the GPU to reach the " + role + " event", Code::event};
  }
  return device.queue.end_time(clock);
}

void record_event(Device& device, CUevent_st& event, cudaStream_t stream) {
  event.capture = device.capture_of(stream);
  if (!event.capture) return void(event.recorded = device.enqueue(stream, {}));
  event.capture->require_intact();
  event.captured = event.capture->tails[&device.queue.stream(stream)];
}

void wait_for_event(Device& device, CUevent_st& event, cudaStream_t stream) {
  if (event.capture && !event.capture->has_ended)
    return event.capture->wait(device.queue.stream(stream), event.captured);
  const VectorClock awaited = work_before(device, &event);
  const auto capture = device.capture_of(stream);
  if (!capture) return void(device.enqueue(stream, {}, awaited));
  if (!event.recorded) return;
  capture->spoil(cudaErrorStreamCaptureIsolation,
                 "a captured stream waits for an event from outside the capture");
}

void launch_graph(Device& device, cudaGraphExec_t executable, cudaStream_t stream) {
  if (const auto capture = device.capture_of(stream))
    capture->spoil(cudaErrorStreamCaptureUnsupported, "a graph's launch cannot be captured");
  const Queue::Stream& own = device.queue.stream(stream);
  device.captures.refuse_wait_for(own);
  device.alive(executable).launch(device.queue, own);
}

}  // namespace

Work work_of(Device& device, Command command) {
  if (auto* launch = std::get_if<KernelLaunch>(&command)) return kernel_work(device, *launch);
  if (auto* copy = std::get_if<Copy>(&command)) return copy_work(device, *copy);
  if (auto* fill = std::get_if<Fill>(&command)) return fill_work(device, *fill);
  if (auto* call = std::get_if<LibraryCall>(&command)) return library_work(device, *call);
  if (auto* function = std::get_if<HostFunction>(&command)) return host_work(device, *function);
  if (auto* numbers = std::get_if<RandomNumbers>(&command))
    return random_work(device, std::move(*numbers));
  return {};
}

void Driver::submit(OptionalStream stream, Command command) {
  cudaStream_t own = stream.value_or(nullptr);
  if (auto* copy = std::get_if<Copy>(&command)) return enqueue_copy(device_, *copy, own, !stream);
  if (auto* fill = std::get_if<Fill>(&command)) return enqueue_fill(device_, *fill, own, !stream);
  if (auto* record = std::get_if<EventRecord>(&command))
    return record_event(device_, device_.alive(record->event), own);
  if (auto* awaited = std::get_if<EventWait>(&command))
    return wait_for_event(device_, device_.alive(awaited->event), own);
  if (auto* executable = std::get_if<cudaGraphExec_t>(&command))
    return launch_graph(device_, *executable, own);
  device_.enqueue(own, work_of(device_, std::move(command)));
}

StreamInfo Driver::stream(cudaStream_t handle) {
  const Queue::Stream& own = device_.queue.stream(handle);
  const auto capture = device_.captures.of(own);
  return {static_cast<unsigned>(own.is_blocking ? cudaStreamDefault : cudaStreamNonBlocking),
          own.priority,
          !capture             ? cudaStreamCaptureStatusNone
          : capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                               : cudaStreamCaptureStatusActive};
}

void Driver::wait(std::optional<Marker> marker) {
  if (marker) return device_.queue.finish(work_before(device_, *marker));
  device_.captures.refuse_wait_for_device();
  device_.queue.finish_everything();
}

bool Driver::poll(Marker marker) { return device_.queue.poll(work_before(device_, marker)); }

double Driver::microseconds_between(cudaEvent_t start, cudaEvent_t stop) {
  const double began = time_of(device_, start, "start");
  return time_of(device_, stop, "stop") - began;
}

}  // namespace sim
