// The runtime's functions for streams.
#include "common/simulator/api/api.hpp"
#include "common/simulator/api/host_functions.hpp"

using namespace sim;

namespace {

constexpr int highest_priority = -5;

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api("cudaStreamCreate", [&] {
    *stream = device().queue.create_stream((flags & cudaStreamNonBlocking) == 0,
                                           std::clamp(priority, highest_priority, 0));
    device().resources.acquire(*stream, "a stream");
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
    if (lowest != nullptr) *lowest = 0;
    if (highest != nullptr) *highest = highest_priority;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&] { *priority = device().queue.stream(stream).priority; });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&] {
    *flags = device().queue.stream(stream).is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&] {
    Queue::Stream& own = device().queue.stream(stream);
    if (!device().resources.relinquish(stream))
      throw ApiError{cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed"};
    own.is_destroyed = true;  // its work still runs
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&] { device().queue.finish(device().end_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  bool is_finished = false;
  const cudaError_t error =
      api(__func__, [&] { is_finished = device().queue.poll(device().end_of(stream)); });
  return error == cudaSuccess && !is_finished ? cudaErrorNotReady : error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api(__func__, [&] { device().enqueue(stream, host_work([=] { function(data); })); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  return api(__func__, [&] {
    device().enqueue(stream, host_work([=] { callback(stream, cudaSuccess, data); }));
  });
}
