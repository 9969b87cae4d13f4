// Which calls make the host wait for the device, and which streams wait for each other.
#include "tests/runtime/questions/setup.hpp"

namespace questions::waiting {

Answer copy_waits(int* target, const int* source) {
  return waits([=] { return cudaMemcpy(target, source, bytes, inferred); });
}

Answer async_copy_waits(int* target, const int* source) {
  cudaStream_t stream = new_stream();
  return waits([=] { return cudaMemcpyAsync(target, source, bytes, inferred, stream); }, stream);
}

Answer set_waits(int* target) {
  return waits([=] { return cudaMemset(target, 0, bytes); });
}

Answer stream_waits(cudaStream_t later, cudaStream_t earlier) {
  int* counter = on_device();
  return waits_for(earlier, [=] {
    require(add(counter, 1, later));
    return cudaStreamSynchronize(later);
  });
}

QUESTION(copy_pageable_to_device) { return copy_waits(on_device(), pageable()); }

QUESTION(copy_pinned_to_device) { return copy_waits(on_device(), pinned()); }

QUESTION(copy_device_to_pageable) { return copy_waits(pageable(), on_device()); }

QUESTION(copy_device_to_pinned) { return copy_waits(pinned(), on_device()); }

QUESTION(copy_device_to_device) { return copy_waits(on_device(), on_device()); }

QUESTION(copy_pageable_to_pageable) { return copy_waits(pageable(), pageable()); }

QUESTION(copy_managed_to_device) { return copy_waits(on_device(), managed()); }

QUESTION(copy_device_to_managed) { return copy_waits(managed(), on_device()); }

QUESTION(copy_of_nothing) {
  int* source = on_device();
  return waits([=] { return cudaMemcpy(pageable(), source, 0, to_host); });
}

QUESTION(copy_and_non_blocking_stream) {
  int* source = on_device();
  return waits([=] { return cudaMemcpy(pageable(), source, 4, to_host); }, new_stream());
}

QUESTION(copy_from_symbol) {
  return waits([] { return cudaMemcpyFromSymbol(pageable(), device_symbol, 4); });
}

QUESTION(async_pinned_to_device) { return async_copy_waits(on_device(), pinned()); }

QUESTION(async_device_to_pageable) { return async_copy_waits(pageable(), on_device()); }

QUESTION(async_device_to_pinned) { return async_copy_waits(pinned(), on_device()); }

QUESTION(async_device_to_registered) { return async_copy_waits(registered(), on_device()); }

QUESTION(async_device_to_managed) { return async_copy_waits(managed(), on_device()); }

QUESTION(async_managed_to_pageable) { return async_copy_waits(pageable(), managed()); }

QUESTION(async_pinned_to_pinned) { return async_copy_waits(pinned(), pinned()); }

QUESTION(async_pageable_to_pageable) { return async_copy_waits(pageable(), pageable()); }

QUESTION(set_device_memory) { return set_waits(on_device()); }

QUESTION(set_pinned) { return set_waits(pinned()); }

QUESTION(set_managed) { return set_waits(managed()); }

QUESTION(async_set_pinned) {
  int* target = pinned();
  return waits([=] { return cudaMemsetAsync(target, 0, bytes); });
}

QUESTION(free_device_memory) {
  int* buffer = on_device();
  return waits_for(new_stream(), [=] { return cudaFree(buffer); });
}

QUESTION(free_managed) {
  int* buffer = managed();
  return waits_for(new_stream(), [=] { return cudaFree(buffer); });
}

QUESTION(free_pinned) {
  int* buffer = pinned();
  return waits_for(new_stream(), [=] { return cudaFreeHost(buffer); });
}

QUESTION(free_null) {
  return waits([] { return cudaFree(nullptr); });
}

QUESTION(free_async) {
  int* buffer = stream_ordered();
  return waits_for(nullptr, [=] { return cudaFreeAsync(buffer, nullptr); });
}

QUESTION(unregister) {
  int* buffer = registered();
  return waits_for(new_stream(), [=] { return cudaHostUnregister(buffer); });
}

QUESTION(allocate) {
  return waits([] { return cudaMalloc(unused<void*>(), 4); });
}

QUESTION(destroy_stream) {
  cudaStream_t stream = new_stream();
  return waits_for(stream, [=] { return cudaStreamDestroy(stream); });
}

QUESTION(destroy_event) {
  return waits([] { return cudaEventDestroy(recorded()); });
}

QUESTION(host_function) {
  return waits([] { return cudaLaunchHostFunc(nullptr, do_nothing, nullptr); });
}

QUESTION(graph_launch) {
  cudaGraphExec_t instance = instance_of(Adder().graph);
  return waits([=] { return cudaGraphLaunch(instance, nullptr); });
}

QUESTION(device_for_non_blocking) { return waits_for(new_stream(), cudaDeviceSynchronize); }

QUESTION(event_for_earlier_work) {
  return waits([] { return cudaEventSynchronize(recorded()); });
}

QUESTION(event_for_later_work) {
  cudaEvent_t event = recorded();
  return waits_for(nullptr, [=] { return cudaEventSynchronize(event); });
}

QUESTION(default_for_blocking) { return stream_waits(nullptr, new_stream(cudaStreamDefault)); }

QUESTION(blocking_for_default) { return stream_waits(new_stream(cudaStreamDefault), nullptr); }

QUESTION(blocking_for_blocking) {
  return stream_waits(new_stream(cudaStreamDefault), new_stream(cudaStreamDefault));
}

QUESTION(non_blocking_for_default) { return stream_waits(new_stream(), nullptr); }

QUESTION(per_thread_for_default) { return stream_waits(cudaStreamPerThread, cudaStreamLegacy); }

QUESTION(empty_default_for_blocking) {
  return waits_for(new_stream(cudaStreamDefault), [] { return cudaStreamSynchronize(nullptr); });
}

QUESTION(empty_blocking_for_default) {
  cudaStream_t stream = new_stream(cudaStreamDefault);
  return waits_for(nullptr, [=] { return cudaStreamSynchronize(stream); });
}

QUESTION(query_default_beside_blocking) {
  busy(new_stream(cudaStreamDefault));
  return cudaStreamQuery(nullptr);
}

QUESTION(query_empty_blocking_beside_default) {
  cudaStream_t stream = new_stream(cudaStreamDefault);
  busy();
  return cudaStreamQuery(stream);
}

QUESTION(event_in_empty_blocking_for_default) {
  cudaStream_t stream = new_stream(cudaStreamDefault);
  return waits_for(nullptr, [=] { return cudaEventSynchronize(recorded(stream)); });
}

}  // namespace questions::waiting
