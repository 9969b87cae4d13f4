// The runtime's functions for capturing a stream.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

void require_capture_mode(cudaStreamCaptureMode mode) {
  require_between(mode, cudaStreamCaptureModeGlobal, cudaStreamCaptureModeRelaxed,
                  "there is no such mode of capture");
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    require_capture_mode(mode);
    driver().begin_capture(stream, mode);
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edges, std::size_t count,
                                          cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    require_capture_mode(mode);
    require_plain_edges(edges, count);
    driver().begin_capture(stream, mode, graph, node_list(after, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const void* frame = __builtin_frame_address(0);
  return api(__func__, [&] {
    give_if_asked(graph, nullptr);
    give_if_asked(graph, driver().end_capture(stream, frame));
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api(__func__, [&] {
    require_capture_mode(given(mode));
    std::swap(*mode, capture_mode);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&] { given(status) = driver().capture(stream).status; });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** tail,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData** edges,
#endif
                                     std::size_t* count) {
  return api(__func__, [&] {
    const CaptureInfo capture = driver().capture(stream);
    given(status) = capture.status;
    give_if_asked(id, capture.number);
    give_if_asked(graph, capture.graph);
    give_if_asked(tail, capture.tail.data());
    give_if_asked(count, capture.tail.size());
#if CUDART_VERSION >= 13000
    thread_local std::vector<cudaGraphEdgeData> plain_edges;
    plain_edges.resize(std::max(plain_edges.size(), capture.tail.size()));
    give_if_asked(edges, plain_edges.data());
#endif
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                SIM_EDGE_DATA(const) std::size_t count,
                                                unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, cudaStreamSetCaptureDependencies);
    require_plain_edges(edge_data, count);
    Nodes tail = node_list(nodes, count);
    for (cudaGraphNode_t node : driver().capture(stream).tail) {
      if (flags == cudaStreamAddCaptureDependencies && std::ranges::count(tail, node) == 0)
        tail.push_back(node);
    }
    driver().set_capture_tail(stream, tail);
  });
}
