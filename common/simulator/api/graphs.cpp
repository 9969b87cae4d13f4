// The runtime's functions for graphs made by stream capture. A graph's nodes run in the order in
// which they were captured.
#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "common/simulator/api/resources.hpp"
#include "common/simulator/runtime/errors.hpp"
#include "common/simulator/runtime/queue.hpp"

using namespace sim;

// NOLINTBEGIN(readability-identifier-naming): what the runtime's handles point to
struct CUgraph_st {
  std::vector<Work> nodes;
};
struct CUgraphExec_st {
  std::vector<Work> nodes;
};
// NOLINTEND(readability-identifier-naming)

namespace {

SIM_STATE std::deque<CUgraph_st> graphs;
SIM_STATE std::deque<CUgraphExec_st> executables;

template <typename Handle>
void destroy(Handle handle) {
  if (!relinquish(handle)) throw Refusal{cudaErrorInvalidValue, "the graph is not alive"};
  handle->nodes.clear();
}

// The stack grows down, so what lies below `frame` belonged to a function that has returned.
void check_locals(const Capture& capture, const void* frame) {
  if (capture.locals.empty() || capture.locals.begin()->first >= frame) return;
  report({Severity::fatal, "dangling-copy",
          "a copy keeps the address of a local variable, which is gone when the graph runs",
          capture.locals.begin()->second});
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&] {
    if (is_default_stream(stream)) {
      throw Refusal{cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
                    "capture"};
    }
    if (capture_of(stream)) {
      throw Refusal{cudaErrorIllegalState, "the stream is being captured already", "capture"};
    }
    capture_of(stream) = std::make_shared<Capture>(Capture{stream, mode});
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const void* frame = __builtin_frame_address(0);
  return api(__func__, [&] {
    *graph = nullptr;
    const std::shared_ptr<Capture> capture = capture_of(stream);
    if (!capture || capture->origin != stream) {
      throw Refusal{cudaErrorIllegalState, "no capture began on this stream", "capture"};
    }
    end_capture(*capture);
    if (capture->invalidated) {
      throw Refusal{cudaErrorStreamCaptureInvalidated, "an earlier error spoiled the capture",
                    "capture"};
    }
    check_locals(*capture, frame);
    *graph = &graphs.emplace_back(CUgraph_st{std::move(capture->nodes)});
    acquire(*graph, "a graph");
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__, [&] {
    const std::shared_ptr<Capture>& capture = capture_of(stream);
    *status = !capture               ? cudaStreamCaptureStatusNone
              : capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                     : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  return api(__func__, [&] {
    require_alive(graph, "graph");
    if (nodes != nullptr) std::fill_n(nodes, *count, nullptr);
    *count = graph->nodes.size();
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api(__func__, [&] {
    require_alive(graph, "graph");
    *executable = &executables.emplace_back(CUgraphExec_st{graph->nodes});
    acquire(*executable, "an executable graph");
    counts.graph_nodes += graph->nodes.size();
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  return api(__func__, [&] { require_alive(executable, "executable graph"); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&] {
    require_alive(executable, "executable graph");
    const Trace origin = current_trace();
    for (const Work& node : executable->nodes) enqueue(stream, {node.name, origin, node.run});
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&] { destroy(graph); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api(__func__, [&] { destroy(executable); });
}
