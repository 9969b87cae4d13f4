// The runtime's functions that instantiate, update and launch graphs.
#include "common/simulator/api/graph_nodes.hpp"

using namespace sim;

namespace {

using Step = CUgraphExec_st::Step;

CUgraphExec_st& alive(cudaGraphExec_t executable) {
  device().resources.require(executable, "executable graph");
  return *executable;
}

std::vector<Step> steps_of_alive(cudaGraph_t graph) {
  device().resources.require(graph, "graph");
  return steps_of(*graph);
}

template <typename Parameters>
cudaError_t update(const char* function, cudaGraphExec_t executable, cudaGraphNode_t node,
                   const Parameters* parameters) {
  return api(function, [&] {
    const auto step = std::ranges::find(alive(executable).steps, node, &Step::node);
    Work work = work_of(*parameters);
    if (step == executable->steps.end() || step->work.type != work.type) {
      throw ApiError{cudaErrorInvalidValue, "the executable graph has no such node"};
    }
    step->work = std::move(work);
  });
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api(__func__, [&] {
    static auto& executables =
        *new std::deque<CUgraphExec_st>;  // never shrinks, so a stale handle is recognised
    *executable = &executables.emplace_back(CUgraphExec_st{steps_of_alive(graph)});
    device().resources.acquire(*executable, "an executable graph");
    const auto has_work = [](const Step& step) { return step.work.run != nullptr; };
    device().tell<&Observer::on_instantiate>(
        static_cast<std::size_t>(std::ranges::count_if((*executable)->steps, has_work)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  const cudaError_t error = cudaGraphInstantiate(executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out =
      error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  return api(__func__, [&] { alive(executable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&] {
    const Queue::Stream& own = device().queue.stream(stream);
    if (const auto capture = device().capture_of(stream)) {
      capture->is_spoilt = true;
      throw ApiError{cudaErrorStreamCaptureUnsupported, "a graph's launch cannot be captured",
                     Code::capture};
    }
    device().captures.refuse_wait_for(own);
    alive(executable).launch(device().queue, own);
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* kernel) {
  return update(__func__, executable, node, kernel);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return update(__func__, executable, node, copy);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return update(__func__, executable, node, fill);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  *outcome = {cudaGraphExecUpdateError, nullptr, nullptr};
  const cudaError_t error = api(__func__, [&] {
    const std::vector<Step> steps = steps_of_alive(graph);
    const auto is_alike = [](const Step& a, const Step& b) {
      return a.after == b.after && a.work.type == b.work.type;
    };
    outcome->result = cudaGraphExecUpdateErrorTopologyChanged;
    if (!std::ranges::equal(steps, alive(executable).steps, is_alike)) return;
    for (std::size_t i = 0; i < steps.size(); ++i) executable->steps[i].work = steps[i].work;
    outcome->result = cudaGraphExecUpdateSuccess;
  });
  // Trying is the way to learn whether an update will do, so a failure is no hazard.
  if (error != cudaSuccess || outcome->result == cudaGraphExecUpdateSuccess) return error;
  return last_error = cudaErrorGraphExecUpdateFailure;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api(__func__, [&] {
    if (!device().resources.relinquish(executable))
      throw ApiError{cudaErrorInvalidValue, "the graph is not alive"};
    executable->steps.clear();
  });
}
