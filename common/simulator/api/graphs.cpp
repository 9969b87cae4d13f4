// The runtime's functions that build, instantiate, update and launch graphs.
#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

using Node = cudaGraphNode_t;
using std::size_t;

Command command_of(Command command) { return command; }

Command command_of(const cudaKernelNodeParams* kernel) {
  return with_arguments({kernel->func, kernel->gridDim, kernel->blockDim, kernel->sharedMemBytes},
                        kernel->kernelParams);
}

Command command_of(const cudaMemcpy3DParms* copy) { return copy_of("a copy node", *copy); }

Command command_of(const cudaMemsetParams* fill) {
  const size_t size = fill->elementSize;
  if (size != 1 && size != 2 && size != 4)
    throw ApiError{cudaErrorInvalidValue, "an element must have 1, 2 or 4 bytes"};
  const Box box{fill->width * size, fill->height};
  return Fill{"a memset node", {fill->dst, fill->pitch}, box, fill->value, size};
}

Command command_of(const cudaHostNodeParams* host) {
  return [own = *host] { own.fn(own.userData); };
}

cudaError_t add(const char* function, Node* node, cudaGraph_t graph, const Node* after,
                size_t count, const auto& parameters) {
  return api(function, [&] {
    *node = driver().add_node(graph, {after, after + count}, command_of(parameters));
  });
}

cudaError_t set_node(const char* function, std::optional<cudaGraphExec_t> executable, Node node,
                     const auto* parameters) {
  return api(function, [&] { driver().set_node(executable, node, command_of(parameters)); });
}

// With no room given, this only counts.
cudaError_t list_nodes(const char* function, cudaGraph_t graph, Node* nodes, size_t* count,
                       bool only_roots) {
  return api(function, [&] {
    std::vector<NodeInfo> all = driver().nodes(graph);
    std::erase_if(all, [&](const NodeInfo& node) { return only_roots && !node.is_root; });
    for (size_t i = 0; nodes != nullptr && i < *count; ++i)
      nodes[i] = i < all.size() ? all[i].handle : nullptr;
    *count = nodes == nullptr ? all.size() : std::min(*count, all.size());
  });
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return create(__func__, graph, NewGraph{});
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return create(__func__, clone, NewGraph{graph});
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return destroy(__func__, ObjectKind::graph, graph);
}

cudaError_t cudaGraphAddEmptyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count) {
  return add(__func__, node, graph, after, count, std::monostate());
}

cudaError_t cudaGraphAddKernelNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaKernelNodeParams* kernel) {
  return add(__func__, node, graph, after, count, kernel);
}

cudaError_t cudaGraphAddMemcpyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return add(__func__, node, graph, after, count, copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     void* target, const void* source, size_t bytes,
                                     cudaMemcpyKind kind) {
  const Copy copy{"a copy node", {target}, {source}, {bytes}, kind};
  return add(__func__, node, graph, after, count, copy);
}

cudaError_t cudaGraphAddMemsetNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaMemsetParams* fill) {
  return add(__func__, node, graph, after, count, fill);
}

cudaError_t cudaGraphAddHostNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                 const cudaHostNodeParams* host) {
  return add(__func__, node, graph, after, count, host);
}

cudaError_t cudaGraphAddChildGraphNode(Node* node, cudaGraph_t graph, const Node* after,
                                       size_t count, cudaGraph_t child) {
  return add(__func__, node, graph, after, count, child);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const Node* from, const Node* to,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData* /*data*/,
#endif
                                     size_t count) {
  return api(__func__, [&] {
    for (size_t i = 0; i < count; ++i) driver().add_edge(graph, from[i], to[i]);
  });
}

cudaError_t cudaGraphKernelNodeSetParams(Node node, const cudaKernelNodeParams* kernel) {
  return set_node(__func__, std::nullopt, node, kernel);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, Node* nodes, size_t* count) {
  return list_nodes(__func__, graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, Node* nodes, size_t* count) {
  return list_nodes(__func__, graph, nodes, count, true);
}

cudaError_t cudaGraphNodeGetType(Node node, cudaGraphNodeType* type) {
  return api(__func__, [&] { *type = driver().type_of(node); });
}

cudaError_t cudaGraphNodeFindInClone(Node* node, Node original, cudaGraph_t clone) {
  return api(__func__, [&] {
    for (const NodeInfo& own : driver().nodes(clone)) {
      if (own.original == original) return void(*node = own.handle);
    }
    throw ApiError{cudaErrorInvalidValue, "the graph has no clone of the node"};
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return create(__func__, executable, NewExecutableGraph{graph});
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
  return api(__func__, [&] { driver().require(ObjectKind::executable_graph, executable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return submit(__func__, stream, executable);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, Node node,
                                             const cudaKernelNodeParams* kernel) {
  return set_node(__func__, executable, node, kernel);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, Node node,
                                             const cudaMemcpy3DParms* copy) {
  return set_node(__func__, executable, node, copy);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, Node node,
                                             const cudaMemsetParams* fill) {
  return set_node(__func__, executable, node, fill);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  *outcome = {cudaGraphExecUpdateError, nullptr, nullptr};
  return api(__func__, [&] {
    const bool fits = driver().update(executable, graph);
    outcome->result = fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged;
    if (!fits) throw HarmlessError{cudaErrorGraphExecUpdateFailure};
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return destroy(__func__, ObjectKind::executable_graph, executable);
}
