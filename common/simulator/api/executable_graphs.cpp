// The runtime's functions that instantiate, update and launch graphs.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

constexpr unsigned long long plain_instantiation_flags =
    cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;

void instantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
    throw Unsupported{"graphs that a kernel launches"};
  require_flags(flags, plain_instantiation_flags);
  driver().refuse_in_capture(std::nullopt);
  create(executable, NewExecutableGraph{graph, flags});
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api(__func__, [&] { instantiate(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

// Only this one can upload the graph too, since only this one is given a stream.
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return api("cudaGraphInstantiate", [&] {
    given(parameters).errNode_out = nullptr;
    parameters->result_out = cudaGraphInstantiateError;
    if ((parameters->flags & cudaGraphInstantiateFlagUpload) != 0)
      driver().refuse_in_capture(parameters->uploadStream);
    instantiate(executable, graph, parameters->flags & ~cudaGraphInstantiateFlagUpload);
    parameters->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return api(__func__, [&] { given(flags) = driver().flags_of(executable); });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&] {
    driver().require(ObjectKind::executable_graph, executable);
    driver().refuse_in_capture(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&] { driver().launch(executable, stream); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  return api(__func__, [&] {
    given(outcome) = {cudaGraphExecUpdateError, nullptr, nullptr};
    *outcome = driver().update(executable, graph);
    if (outcome->result != cudaGraphExecUpdateSuccess)
      throw HarmlessError{cudaErrorGraphExecUpdateFailure};
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return api(__func__, [&] { driver().is_enabled(executable, node) = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return api(__func__, [&] { given(is_enabled) = driver().is_enabled(executable, node) ? 1 : 0; });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return destroy(__func__, ObjectKind::executable_graph, executable);
}

// Nothing is kept in reserve for graphs, so what is reserved is what is used.
cudaError_t cudaDeviceGetGraphMemAttribute(int number, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return api(__func__, [&] {
    require_device(number);
    require_between(attribute, cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrReservedMemHigh,
                    "there is no such attribute");
    const bool is_highest =
        attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    const GraphMemoryInfo memory = driver().graph_memory();
    given(static_cast<std::uint64_t*>(value)) = is_highest ? memory.most_bytes : memory.bytes;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int number) {
  return api(__func__, [&] { require_device(number); });
}
