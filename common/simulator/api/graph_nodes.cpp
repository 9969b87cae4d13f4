// The runtime's functions that add a node to a graph, change one, and tell of one.
#include "common/simulator/api/node_commands.hpp"

using namespace sim;

namespace {

using Node = cudaGraphNode_t;
using std::size_t;

cudaError_t add(const char* function, Node* node, cudaGraph_t graph, const Node* after,
                size_t count, const auto& parameters) {
  return api(function, [&] {
    Node& added = given(node);
    added = driver().add_node(graph, node_list(after, count), command_of(parameters));
  });
}

cudaError_t set_node(const char* function, std::optional<cudaGraphExec_t> executable, Node node,
                     const auto& parameters) {
  return api(function, [&] { driver().set_node(executable, node, command_of(parameters)); });
}

}  // namespace

// Each type of node has three functions with the same parameters: one adds it, one changes it in a
// graph, and one changes it in an executable graph.
#define SIM_NODE(Name, SetName, parameters, ...)                                                 \
  cudaError_t cudaGraphAdd##Name(Node* node, cudaGraph_t graph, const Node* after, size_t count, \
                                 __VA_ARGS__) {                                                  \
    return add(__func__, node, graph, after, count, parameters);                                 \
  }                                                                                              \
  cudaError_t cudaGraph##SetName(Node node, __VA_ARGS__) {                                       \
    return set_node(__func__, std::nullopt, node, parameters);                                   \
  }                                                                                              \
  cudaError_t cudaGraphExec##SetName(cudaGraphExec_t executable, Node node, __VA_ARGS__) {       \
    return set_node(__func__, executable, node, parameters);                                     \
  }
SIM_NODE(KernelNode, KernelNodeSetParams, kernel, const cudaKernelNodeParams* kernel)
SIM_NODE(MemcpyNode, MemcpyNodeSetParams, copy, const cudaMemcpy3DParms* copy)
SIM_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, (LinearCopy{target, source, bytes, kind}),
         void* target, const void* source, size_t bytes, cudaMemcpyKind kind)
SIM_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
         (LinearCopy{symbol, source, bytes, kind, &Copy::target, offset}), const void* symbol,
         const void* source, size_t bytes, size_t offset, cudaMemcpyKind kind)
SIM_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
         (LinearCopy{target, symbol, bytes, kind, &Copy::source, offset}), void* target,
         const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
SIM_NODE(MemsetNode, MemsetNodeSetParams, fill, const cudaMemsetParams* fill)
SIM_NODE(HostNode, HostNodeSetParams, host, const cudaHostNodeParams* host)
SIM_NODE(EventRecordNode, EventRecordNodeSetEvent, EventRecord{event}, cudaEvent_t event)
SIM_NODE(EventWaitNode, EventWaitNodeSetEvent, EventWait{event}, cudaEvent_t event)
#undef SIM_NODE

cudaError_t cudaGraphAddEmptyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count) {
  return add(__func__, node, graph, after, count, std::monostate());
}

cudaError_t cudaGraphAddChildGraphNode(Node* node, cudaGraph_t graph, const Node* after,
                                       size_t count, cudaGraph_t child) {
  return add(__func__, node, graph, after, count, child);
}

cudaError_t cudaGraphAddMemAllocNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     cudaMemAllocNodeParams* allocation) {
  return api(__func__, [&] {
    Node& added = given(node);
    added = driver().add_node(graph, node_list(after, count), command_of(allocation));
    allocation->dptr = command_in<Allocation>(added).start;
  });
}

cudaError_t cudaGraphAddMemFreeNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                    void* start) {
  return add(__func__, node, graph, after, count, Deallocation{start});
}

cudaError_t cudaGraphAddNode(Node* node, cudaGraph_t graph, const Node* after,
                             SIM_EDGE_DATA(const) size_t count, cudaGraphNodeParams* any) {
  return api(__func__, [&] {
    require_plain_edges(edge_data, count);
    Node& added = given(node);
    added = driver().add_node(graph, node_list(after, count), command_of(any));
    if (any->type == cudaGraphNodeTypeMemAlloc)
      any->alloc.dptr = command_in<Allocation>(added).start;
  });
}

cudaError_t cudaGraphNodeSetParams(Node node, cudaGraphNodeParams* any) {
  return set_node(__func__, std::nullopt, node, any);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, Node node,
                                       cudaGraphNodeParams* any) {
  return set_node(__func__, executable, node, any);
}

// The pointers lead to the node's own arguments, and last until the node changes.
cudaError_t cudaGraphKernelNodeGetParams(Node node, cudaKernelNodeParams* kernel) {
  static auto& lists = *new std::map<Node, std::vector<void*>>;
  return api(__func__, [&] {
    const NodeInfo about = driver().node(node);
    if (about.type == cudaGraphNodeTypeKernel &&
        !std::holds_alternative<KernelLaunch>(about.command))
      throw Unsupported{"the parameters of a library's kernel"};
    const auto& own = command_in<KernelLaunch>(node);
    std::vector<void*>& arguments = lists[node];
    arguments.clear();
    auto* next = const_cast<std::byte*>(own.arguments.data());
    for (const size_t bytes : driver().kernel(own.function).parameter_sizes)
      arguments.push_back(std::exchange(next, next + bytes));
    given(kernel) = {const_cast<void*>(own.function),         own.grid,         own.block,
                     static_cast<unsigned>(own.shared_bytes), arguments.data(), nullptr};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(Node node, cudaMemsetParams* fill) {
  return api(__func__, [&] {
    const auto& own = command_in<Fill>(node);
    given(fill) = {const_cast<void*>(own.target.start),
                   own.target.row_pitch,
                   own.value,
                   static_cast<unsigned>(own.value_bytes),
                   own.box.width / own.value_bytes,
                   own.box.height};
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(Node node, cudaGraph_t* child) {
  return api(__func__, [&] { given(child) = command_in<cudaGraph_t>(node); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(Node node, cudaEvent_t* event) {
  return api(__func__, [&] { given(event) = command_in<EventRecord>(node).event; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(Node node, cudaEvent_t* event) {
  return api(__func__, [&] { given(event) = command_in<EventWait>(node).event; });
}

cudaError_t cudaGraphMemAllocNodeGetParams(Node node, cudaMemAllocNodeParams* allocation) {
  return api(__func__, [&] {
    const auto& own = command_in<Allocation>(node);
    given(allocation) = {};
    allocation->poolProps.allocType = cudaMemAllocationTypePinned;
    allocation->poolProps.location.type = cudaMemLocationTypeDevice;
    allocation->bytesize = own.bytes;
    allocation->dptr = own.start;
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(Node node, void* start) {
  return api(__func__,
             [&] { given(static_cast<void**>(start)) = command_in<Deallocation>(node).start; });
}
