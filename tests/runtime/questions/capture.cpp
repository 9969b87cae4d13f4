// Beginning, joining and ending a capture, and what becomes a node.
#include "tests/runtime/questions/setup.hpp"

namespace questions::capture {

Answer status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  const cudaError_t error = cudaStreamIsCapturing(stream, &status);
  return error == cudaSuccess ? Answer(status) : Answer(error);
}

// Another stream, which has joined the capture.
cudaStream_t forked_from(cudaStream_t origin) {
  cudaStream_t branch = new_stream();
  require(cudaStreamWaitEvent(branch, recorded(origin)));
  return branch;
}

QUESTION(begin_on_default_stream) {
  return {cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal),
          cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal)};
}

QUESTION(begin_on_per_thread_stream) {
  return {cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal),
          end_capture(cudaStreamPerThread)};
}

QUESTION(begin_twice) {
  return in_capture([](cudaStream_t stream) {
    return cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  });
}

QUESTION(begin_with_invalid_mode) {
  return cudaStreamBeginCapture(new_stream(), unnamed<cudaStreamCaptureMode>(3));
}

QUESTION(begin_into_graph) {
  const Adder adder;
  cudaStream_t stream = new_stream();
  return {cudaStreamBeginCaptureToGraph(stream, adder.graph, &adder.node, nullptr, 1,
                                        cudaStreamCaptureModeGlobal),
          add(adder.counter, 2, stream), captured(stream) == adder.graph, run(adder.graph),
          contents(adder.counter)};
}

QUESTION(end_without_begin) { return end_capture(new_stream()); }

QUESTION(end_into_null) {
  cudaStream_t stream = capturing();
  return {cudaStreamEndCapture(stream, nullptr), status_of(stream)};
}

QUESTION(end_in_other_thread) {
  cudaStream_t stream = capturing();
  return in_other_thread([=] { return end_capture(stream); });
}

QUESTION(end_relaxed_in_other_thread) {
  cudaStream_t stream = capturing(cudaStreamCaptureModeRelaxed);
  return in_other_thread([=] { return end_capture(stream); });
}

QUESTION(end_on_branch) {
  return in_capture([](cudaStream_t stream) { return end_capture(forked_from(stream)); });
}

QUESTION(branch_joined) {
  int* counter = on_device();
  return in_capture([=](cudaStream_t stream) -> Answer {
    cudaStream_t branch = forked_from(stream);
    return {status_of(branch), add(counter, 1, branch),
            cudaStreamWaitEvent(stream, recorded(branch))};
  });
}

QUESTION(branch_not_joined) {
  int* counter = on_device();
  return in_capture([=](cudaStream_t stream) { return add(counter, 1, forked_from(stream)); });
}

QUESTION(empty_branch_not_joined) {
  return in_capture([](cudaStream_t stream) { return status_of(forked_from(stream)); });
}

QUESTION(merge_two_captures) {
  cudaStream_t first = capturing();
  cudaStream_t second = capturing();
  return {cudaStreamWaitEvent(first, recorded(second)), end_capture(second), end_capture(first)};
}

QUESTION(status_through_a_failure) {
  cudaStream_t stream = capturing();
  return {status_of(stream), cudaStreamSynchronize(stream), status_of(stream), end_capture(stream),
          status_of(stream)};
}

QUESTION(work_after_a_failure) {
  int* counter = on_device();
  return in_capture([=](cudaStream_t stream) -> Answer {
    return {cudaStreamQuery(stream), add(counter, 1, stream), cudaEventRecord(new_event(), stream)};
  });
}

QUESTION(status_of_default_stream) {
  return in_capture([](cudaStream_t) { return status_of(nullptr); }, cudaStreamCaptureModeGlobal,
                    cudaStreamDefault);
}

QUESTION(information) {
  int* counter = on_device();
  cudaStream_t stream = capturing();
  require(add(counter, 1, stream));
  cudaStreamCaptureStatus status{};
  cudaGraph_t graph = nullptr;
  const cudaGraphNode_t* last = nullptr;
  size_t count = 0;
  return {cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, nullptr, &count),
          status, count, graph == captured(stream)};
}

QUESTION(replace_dependencies) {
  int* counters = on_device();
  cudaStream_t stream = capturing();
  return {add(counters, 1, stream),
          cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0,
                                              cudaStreamSetCaptureDependencies),
          add(counters + 1, 1, stream), end_capture(stream),
          cudaStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0)};
}

QUESTION(work_is_not_run) {
  int* counter = on_device();
  return {in_capture([=](cudaStream_t stream) { return add(counter, 1, stream); }),
          contents(counter)};
}

QUESTION(invalid_launch) {
  return in_capture([](cudaStream_t stream) {
    return cudaLaunchKernel(bounded_kernel, 0, 1, nullptr, 0, stream);
  });
}

QUESTION(copies_and_sets) {
  int* target = on_device();
  int* source = pinned();
  return in_capture([=](cudaStream_t stream) -> Answer {
    return {cudaMemsetAsync(target, 0, 4, stream),
            cudaMemcpyAsync(target, source, 4, to_device, stream)};
  });
}

QUESTION(copy_of_nothing) {
  int* target = on_device();
  return in_capture([=](cudaStream_t stream) -> Answer {
    return {cudaMemsetAsync(target, 0, 0, stream),
            cudaMemcpyAsync(target, target + 1, 0, inferred, stream)};
  });
}

QUESTION(pageable_source_is_read_at_launch) {
  int* target = on_device();
  int* source = pageable(7);
  cudaStream_t stream = capturing();
  require(cudaMemcpyAsync(target, source, 4, to_device, stream));
  cudaGraphExec_t instance = instance_of(captured(stream));
  *source = 9;
  return {run(instance), contents(target)};
}

QUESTION(host_function) {
  return in_capture(
      [](cudaStream_t stream) { return cudaLaunchHostFunc(stream, do_nothing, nullptr); });
}

QUESTION(callback) {
  return in_capture([](cudaStream_t stream) {
    return cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0);
  });
}

QUESTION(allocate_and_free) {
  return in_capture(
      [](cudaStream_t stream) { return cudaFreeAsync(stream_ordered(stream), stream); });
}

QUESTION(free_memory_from_outside) {
  int* buffer = stream_ordered();
  return in_capture([=](cudaStream_t stream) { return cudaFreeAsync(buffer, stream); });
}

QUESTION(prefetch) {
  int* buffer = managed();
  return in_capture([=](cudaStream_t stream) {
    return cudaMemPrefetchAsync(buffer, bytes, the_card, 0, stream);
  });
}

QUESTION(attach) {
  int* buffer = managed();
  return in_capture([=](cudaStream_t stream) { return cudaStreamAttachMemAsync(stream, buffer); });
}

QUESTION(graph_launch) {
  cudaGraphExec_t instance = instance_of(Adder().graph);
  return in_capture([=](cudaStream_t stream) { return cudaGraphLaunch(instance, stream); });
}

QUESTION(record_external) {
  return in_capture([](cudaStream_t stream) {
    return cudaEventRecordWithFlags(new_event(), stream, cudaEventRecordExternal);
  });
}

QUESTION(wait_external) {
  cudaEvent_t event = recorded();
  return in_capture([=](cudaStream_t stream) {
    return cudaStreamWaitEvent(stream, event, cudaEventWaitExternal);
  });
}

QUESTION(wait_for_event_from_outside) {
  cudaEvent_t event = recorded();
  return in_capture([=](cudaStream_t stream) { return cudaStreamWaitEvent(stream, event); });
}

QUESTION(wait_for_event_never_recorded) {
  return in_capture([](cudaStream_t stream) { return cudaStreamWaitEvent(stream, new_event()); });
}

QUESTION(query_captured_event) {
  return in_capture([](cudaStream_t stream) { return cudaEventQuery(recorded(stream)); });
}

QUESTION(synchronize_captured_event) {
  return in_capture([](cudaStream_t stream) { return cudaEventSynchronize(recorded(stream)); });
}

QUESTION(captured_event_afterwards) {
  cudaStream_t stream = capturing();
  cudaEvent_t event = recorded(stream);
  captured(stream);
  return {cudaEventQuery(event), cudaEventElapsedTime(unused<float>(), event, event),
          cudaStreamWaitEvent(stream, event), cudaEventRecord(event, stream),
          cudaEventSynchronize(event)};
}

}  // namespace questions::capture
