// The runtime's functions for streams and events.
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
  return api("cudaStreamCreate", [&] {
    require_flags(flags, cudaStreamNonBlocking);
    create(stream,
           NewStream{flags == cudaStreamDefault, std::clamp(priority, highest_priority, 0)});
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  return api(__func__, [&] {
    give_if_asked(lowest, 0);
    give_if_asked(highest, highest_priority);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&] { given(priority) = driver().stream(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&] { given(flags) = driver().stream(stream).flags; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api(__func__, [&] { given(id) = driver().stream(stream).number + 1; });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* number) {
  return api(__func__, [&] {
    driver().stream(stream);
    given(number) = 0;
  });
}
#endif

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return destroy(__func__, ObjectKind::stream, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&] { driver().wait(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return query(__func__, stream); }

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api(__func__, [&] {
    refuse_if(function == nullptr, "the function is null");
    driver().submit(stream, [=] { function(data); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return api(__func__, [&] {
    refuse_if(callback == nullptr, "the function is null");
    require_flags(flags, 0);
    driver().refuse_in_capture(stream);
    driver().submit(stream, [=] { callback(stream, cudaSuccess, data); });
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api("cudaEventCreate", [&] {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    const bool is_timed = (flags & cudaEventDisableTiming) == 0;
    refuse_if(is_timed && (flags & cudaEventInterprocess) != 0,
              "cudaEventInterprocess needs cudaEventDisableTiming");
    create(event, NewEvent{is_timed});
  });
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
  return api("cudaEventRecord", [&] {
    require_flags(flags, cudaEventRecordExternal);
    driver().submit(stream, EventRecord{event, flags == cudaEventRecordExternal});
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, cudaEventWaitExternal);
    driver().submit(stream, EventWait{event, flags == cudaEventWaitExternal});
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&] { driver().wait(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return query(__func__, event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return api(__func__, [&] {
    given(milliseconds) = static_cast<float>(driver().microseconds_between(start, stop) / 1000);
  });
}
