// Streams, events and host functions.
#include "tests/runtime/questions/setup.hpp"

namespace questions::streams {

cudaError_t time_between(cudaEvent_t start, cudaEvent_t stop) {
  return cudaEventElapsedTime(unused<float>(), start, stop);
}

int priority_given(int priority) {
  int found = 99;
  require(cudaStreamGetPriority(result_of(cudaStreamCreateWithPriority, 0, priority), &found));
  return found;
}

Answer flags_of(cudaStream_t stream) {
  unsigned flags = 99;
  return {cudaStreamGetFlags(stream, &flags), flags};
}

void note_status(cudaStream_t /*stream*/, cudaError_t status, void* found) {
  *static_cast<cudaError_t*>(found) = status;
}

QUESTION(create_into_null) { return {cudaStreamCreate(nullptr), cudaEventCreate(nullptr)}; }

QUESTION(create_with_invalid_flags) {
  return {cudaStreamCreateWithFlags(unused<cudaStream_t>(), 2),
          cudaStreamCreateWithPriority(unused<cudaStream_t>(), bad_flags, 0)};
}

QUESTION(priority_is_clamped) {
  int highest = 0;
  require(cudaDeviceGetStreamPriorityRange(nullptr, &highest));
  return {priority_given(100), priority_given(-1), priority_given(-100) == highest};
}

QUESTION(flags) {
  return {flags_of(new_stream()), flags_of(nullptr), flags_of(cudaStreamPerThread)};
}

QUESTION(flags_into_null) {
  return {cudaStreamGetFlags(new_stream(), nullptr), cudaStreamGetPriority(new_stream(), nullptr)};
}

QUESTION(identities_differ) {
  unsigned long long first = 0;
  unsigned long long second = 0;
  return {cudaStreamGetId(new_stream(), &first), cudaStreamGetId(new_stream(), &second),
          first != second};
}

QUESTION(device_of_stream) {
  int number = -1;
  return {cudaStreamGetDevice(new_stream(), &number), number};
}

QUESTION(destroy_the_default_stream) { return cudaStreamDestroy(nullptr); }

QUESTION(work_outlives_its_stream) {
  int* counter = on_device();
  cudaStream_t stream = busy(new_stream());
  return {add(counter, 3, stream), cudaStreamDestroy(stream), contents(counter)};
}

QUESTION(attribute_is_kept_and_copied) {
  cudaStream_t source = new_stream();
  cudaStream_t target = new_stream();
  cudaStreamAttrValue given{};
  cudaStreamAttrValue found{};
  given.syncPolicy = cudaSyncPolicyYield;
  return {cudaStreamSetAttribute(source, cudaStreamAttributeSynchronizationPolicy, &given),
          cudaStreamCopyAttributes(target, source),
          cudaStreamGetAttribute(target, cudaStreamAttributeSynchronizationPolicy, &found),
          found.syncPolicy};
}

QUESTION(attribute_of_a_launch) {
  return cudaStreamSetAttribute(new_stream(), cudaLaunchAttributeCooperative,
                                unused<cudaStreamAttrValue>());
}

QUESTION(access_window_with_invalid_ratio) {
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = {on_device(), bytes, 2, cudaAccessPropertyPersisting,
                              cudaAccessPropertyStreaming};
  return cudaStreamSetAttribute(new_stream(), cudaStreamAttributeAccessPolicyWindow, &value);
}

QUESTION(event_with_invalid_flags) {
  return cudaEventCreateWithFlags(unused<cudaEvent_t>(), bad_flags);
}

QUESTION(interprocess_event_with_timing) {
  return cudaEventCreateWithFlags(unused<cudaEvent_t>(), cudaEventInterprocess);
}

QUESTION(null_event) {
  return {cudaEventRecord(nullptr), cudaEventQuery(nullptr), cudaEventSynchronize(nullptr),
          cudaStreamWaitEvent(nullptr, nullptr), cudaEventDestroy(nullptr)};
}

QUESTION(event_never_recorded) {
  cudaEvent_t event = new_event();
  return {cudaEventQuery(event), cudaEventSynchronize(event), cudaStreamWaitEvent(nullptr, event),
          time_between(event, recorded())};
}

QUESTION(event_recorded_again) {
  cudaStream_t idle = new_stream();
  cudaEvent_t event = recorded(busy(new_stream()));
  return {cudaEventRecord(event, idle), cudaStreamSynchronize(idle), cudaEventQuery(event)};
}

QUESTION(wait_keeps_the_earlier_record) {
  cudaStream_t waiter = new_stream();
  cudaStream_t idle = new_stream();
  cudaEvent_t event = recorded(busy(new_stream()));
  return {cudaStreamWaitEvent(waiter, event), cudaEventRecord(event, idle),
          cudaStreamQuery(waiter)};
}

QUESTION(record_with_invalid_flags) {
  return cudaEventRecordWithFlags(new_event(), nullptr, bad_flags);
}

QUESTION(record_external_outside_capture) {
  return cudaEventRecordWithFlags(new_event(), new_stream(), cudaEventRecordExternal);
}

QUESTION(wait_with_invalid_flags) {
  return cudaStreamWaitEvent(new_stream(), recorded(), bad_flags);
}

QUESTION(wait_external_outside_capture) {
  return cudaStreamWaitEvent(new_stream(), recorded(), cudaEventWaitExternal);
}

QUESTION(time_without_timing) {
  cudaEvent_t event = recorded(nullptr, cudaEventDisableTiming);
  return {cudaDeviceSynchronize(), time_between(event, event)};
}

QUESTION(time_too_early) {
  cudaEvent_t start = recorded();
  return {time_between(start, recorded(busy())), cudaGetLastError()};
}

QUESTION(time_backwards) {
  cudaEvent_t start = recorded();
  cudaEvent_t stop = recorded(busy());
  require(cudaDeviceSynchronize());
  return {result_of(cudaEventElapsedTime, stop, start) < 0,
          result_of(cudaEventElapsedTime, stop, stop)};
}

QUESTION(time_into_null) {
  cudaEvent_t event = recorded();
  return {cudaDeviceSynchronize(), cudaEventElapsedTime(nullptr, event, event)};
}

QUESTION(host_function_runs_in_order) {
  int* counter = pinned();
  const auto twice = [](void* value) { *static_cast<int*>(value) *= 2; };
  return {add(counter, 3), cudaLaunchHostFunc(nullptr, twice, counter), add(counter, 1),
          contents(counter)};
}

QUESTION(host_function_is_null) {
  return {cudaLaunchHostFunc(nullptr, nullptr, nullptr),
          cudaStreamAddCallback(nullptr, nullptr, nullptr, 0)};
}

QUESTION(host_function_calls_cuda) {
  cudaError_t found = cudaErrorUnknown;
  const auto allocate = [](void* error) {
    *static_cast<cudaError_t*>(error) = cudaMalloc(unused<void*>(), 4);
  };
  return {cudaLaunchHostFunc(nullptr, allocate, &found), cudaDeviceSynchronize(), found};
}

QUESTION(callback_status) {
  cudaError_t found = cudaErrorUnknown;
  return {cudaStreamAddCallback(nullptr, note_status, &found, 0), cudaDeviceSynchronize(), found};
}

QUESTION(callback_with_flags) {
  return cudaStreamAddCallback(nullptr, note_status, unused<cudaError_t>(), 1);
}

}  // namespace questions::streams
