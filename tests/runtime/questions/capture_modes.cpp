// Which calls outside the captured stream are refused, in each mode of capture.
#include "tests/runtime/questions/setup.hpp"

namespace questions::capture_modes {

constexpr cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;
constexpr cudaStreamCaptureMode per_thread = cudaStreamCaptureModeThreadLocal;
constexpr cudaStreamCaptureMode relaxed = cudaStreamCaptureModeRelaxed;

Answer beside_capture(const Call& call, cudaStreamCaptureMode mode = global,
                      unsigned flags = cudaStreamNonBlocking) {
  return in_capture([&](cudaStream_t) { return call(); }, mode, flags);
}

cudaError_t allocate() { return cudaMalloc(unused<void*>(), 4); }

QUESTION(malloc_in_global_mode) { return beside_capture(allocate); }

QUESTION(malloc_in_thread_mode) { return beside_capture(allocate, per_thread); }

QUESTION(malloc_in_relaxed_mode) { return beside_capture(allocate, relaxed); }

QUESTION(other_thread_in_global_mode) {
  return beside_capture([] { return in_other_thread(allocate); });
}

QUESTION(other_thread_in_thread_mode) {
  return beside_capture([] { return in_other_thread(allocate); }, per_thread);
}

QUESTION(mode_exchanged) {
  return beside_capture([]() -> Answer {
    cudaStreamCaptureMode mode = relaxed;
    return {cudaThreadExchangeStreamCaptureMode(&mode), mode, allocate()};
  });
}

QUESTION(pin) {
  return beside_capture([] { return cudaMallocHost(unused<void*>(), 4); });
}

QUESTION(malloc_managed) {
  return beside_capture([] { return cudaMallocManaged(unused<void*>(), 4); });
}

QUESTION(malloc_array) {
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  return beside_capture([&] { return cudaMallocArray(unused<cudaArray_t>(), &format, 4); });
}

QUESTION(malloc_async_in_other_stream) {
  cudaStream_t other = new_stream();
  return beside_capture([=] { return cudaMallocAsync(unused<void*>(), 4, other); });
}

QUESTION(register_memory) {
  return beside_capture([] { return cudaHostRegister(pageable(), bytes, 0); });
}

QUESTION(free_device_memory) {
  int* buffer = on_device();
  return beside_capture([=] { return cudaFree(buffer); });
}

QUESTION(free_in_relaxed_mode) {
  int* buffer = on_device();
  return beside_capture([=] { return cudaFree(buffer); }, relaxed);
}

QUESTION(free_pinned) {
  int* buffer = pinned();
  return beside_capture([=] { return cudaFreeHost(buffer); });
}

QUESTION(free_null) {
  return beside_capture([] { return cudaFree(nullptr); });
}

QUESTION(synchronize_device) { return beside_capture(cudaDeviceSynchronize); }

QUESTION(synchronize_device_in_relaxed_mode) {
  return beside_capture(cudaDeviceSynchronize, relaxed);
}

QUESTION(synchronize_own_stream_in_relaxed_mode) {
  return in_capture(cudaStreamSynchronize, relaxed);
}

QUESTION(synchronize_other_stream) {
  return beside_capture([] { return cudaStreamSynchronize(new_stream()); });
}

QUESTION(synchronize_other_stream_in_relaxed_mode) {
  return beside_capture([] { return cudaStreamSynchronize(new_stream()); }, relaxed);
}

QUESTION(query_other_stream) {
  return beside_capture([] { return cudaStreamQuery(new_stream()); });
}

QUESTION(synchronize_earlier_event) {
  cudaEvent_t event = recorded();
  return beside_capture([=] { return cudaEventSynchronize(event); });
}

QUESTION(query_earlier_event) {
  cudaEvent_t event = recorded();
  require(cudaDeviceSynchronize());
  return beside_capture([=] { return cudaEventQuery(event); });
}

QUESTION(launch_in_other_stream) {
  int* counter = on_device();
  return {beside_capture([=] { return add(counter, 1, new_stream()); }), contents(counter)};
}

QUESTION(default_stream_beside_blocking) {
  int* counter = on_device();
  return beside_capture([=] { return add(counter, 1); }, relaxed, cudaStreamDefault);
}

QUESTION(copy_beside_blocking) {
  int* source = on_device();
  return beside_capture([=] { return cudaMemcpy(pageable(), source, 4, to_host); }, global,
                        cudaStreamDefault);
}

QUESTION(copy_beside_non_blocking) {
  int* source = on_device();
  return beside_capture([=] { return cudaMemcpy(pageable(), source, 4, to_host); });
}

QUESTION(set_limit) {
  return beside_capture([] { return cudaDeviceSetLimit(cudaLimitStackSize, 2048); });
}

QUESTION(instantiate) {
  const Adder adder;
  return beside_capture(
      [&] { return cudaGraphInstantiate(unused<cudaGraphExec_t>(), adder.graph); });
}

QUESTION(ask_about_the_device) {
  return beside_capture([]() -> Answer {
    return {cudaSetDevice(0), cudaMemGetInfo(unused<size_t>(), unused<size_t>()),
            cudaGetDeviceProperties(unused<cudaDeviceProp>(), 0)};
  });
}

QUESTION(instantiate_when_relaxed) {
  const Adder adder;
  return in_capture(
      [&](cudaStream_t) { return cudaGraphInstantiate(unused<cudaGraphExec_t>(), adder.graph); },
      cudaStreamCaptureModeRelaxed);
}

}  // namespace questions::capture_modes
