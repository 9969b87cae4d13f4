// Puts commands in streams, and waits for streams and events.
#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

VectorClock work_before(Device& device, Driver::Marker marker) {
  if (const auto* stream = std::get_if<cudaStream_t>(&marker)) return device.end_of(*stream);
  const CUevent_st& event = device.alive(std::get<cudaEvent_t>(marker));
  if (event.capture) {
    event.capture->spoil(event.capture->has_ended ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
                         "the event was recorded during a capture");
  }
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

// What the host waits for, or asks about.
VectorClock awaited_by_host(Device& device, Driver::Marker marker) {
  VectorClock clock = work_before(device, marker);
  // A stream's next operation would wait for the default stream, but an empty stream is finished.
  if (const auto* handle = std::get_if<cudaStream_t>(&marker)) {
    const Queue::Stream& stream = device.queue.stream(*handle);
    if (stream.number != 0) clock = device.queue.end_of_own_work(stream);
  }
  device.captures.refuse_unless_relaxed();
  return clock;
}

void record_event(Device& device, CUevent_st& event, cudaStream_t stream) {
  const auto capture = device.capture_of(stream);
  if (!capture) return void(event = {event.is_timed, device.enqueue(stream, {})});
  capture->require_intact();
  event.capture = capture;
  event.captured = capture->tails[&device.queue.stream(stream)];
}

void wait_for_event(Device& device, CUevent_st& event, cudaStream_t stream) {
  const Queue::Stream& own = device.queue.stream(stream);
  const auto capture = device.captures.of(own);
  if (event.capture && !event.capture->has_ended) {
    if (own.number == 0)
      event.capture->spoil(cudaErrorStreamCaptureImplicit,
                           "the default stream cannot join a capture");
    if (!capture || capture == event.capture) return event.capture->wait(own, event.captured);
    event.capture->is_spoilt = true;
    capture->spoil(cudaErrorStreamCaptureMerge, "the event belongs to another capture");
  }
  const VectorClock awaited = work_before(device, &event);
  if (!capture) return void(device.enqueue(stream, {}, awaited));
  if (!event.recorded) return;
  capture->spoil(cudaErrorStreamCaptureIsolation,
                 "a captured stream waits for an event from outside the capture");
}

bool is_empty_transfer(const Command& command) {
  if (const auto* copy = std::get_if<Copy>(&command)) return copy->box.bytes() == 0;
  const auto* fill = std::get_if<Fill>(&command);
  return fill != nullptr && fill->box.bytes() == 0;
}

}  // namespace

Work work_of(Device& device, const Command& command) {
  if (auto* launch = std::get_if<KernelLaunch>(&command)) return kernel_work(device, *launch);
  if (auto* copy = std::get_if<Copy>(&command)) return copy_work(device, *copy);
  if (auto* fill = std::get_if<Fill>(&command)) return fill_work(device, *fill);
  if (auto* call = std::get_if<LibraryCall>(&command)) return library_work(device, *call);
  if (auto* function = std::get_if<HostFunction>(&command)) return host_work(device, *function);
  if (auto* numbers = std::get_if<RandomNumbers>(&command)) return random_work(device, *numbers);
  return {};
}

void Driver::submit(OptionalStream stream, Command command) {
  if (is_empty_transfer(command)) return;
  cudaStream_t own = stream.value_or(nullptr);
  const auto* record = std::get_if<EventRecord>(&command);
  const auto* awaited = std::get_if<EventWait>(&command);
  if (record != nullptr && !record->is_external)
    return record_event(device_, device_.alive(record->event), own);
  if (awaited != nullptr && !awaited->is_external)
    return wait_for_event(device_, device_.alive(awaited->event), own);
  if (const auto active = device_.capture_of(own))
    return void(active->add(device_, own, std::move(command)));
  refuse_if(record != nullptr || awaited != nullptr,
            "an event can only be external to a capture, and there is none", cudaErrorIllegalState);
  if (auto* copy = std::get_if<Copy>(&command)) return enqueue_copy(device_, *copy, own, !stream);
  if (auto* fill = std::get_if<Fill>(&command)) return enqueue_fill(device_, *fill, own, !stream);
  auto* numbers = std::get_if<RandomNumbers>(&command);  // these may be too many to copy
  device_.enqueue(own, numbers != nullptr ? random_work(device_, std::move(*numbers))
                                          : work_of(device_, command));
}

StreamInfo Driver::stream(cudaStream_t handle) {
  const Queue::Stream& own = device_.queue.stream(handle);
  return {own.number,
          static_cast<unsigned>(own.is_blocking ? cudaStreamDefault : cudaStreamNonBlocking),
          own.priority};
}

void Driver::wait(std::optional<Marker> marker) {
  if (marker) return device_.queue.finish(awaited_by_host(device_, *marker));
  device_.captures.refuse_wait_for_device();
  device_.queue.finish_everything();
}

bool Driver::poll(Marker marker) { return device_.queue.poll(awaited_by_host(device_, marker)); }

double Driver::microseconds_between(cudaEvent_t start, cudaEvent_t stop) {
  const double began = time_of(device_, start, "start");
  return time_of(device_, stop, "stop") - began;
}

}  // namespace sim
