// The runtime's functions that build a graph, and ask about it.
#include "common/simulator/api/graph_nodes.hpp"

using namespace sim;

namespace {

using Node = cudaGraphNode_t;
using std::size_t;

CUgraph_st& alive(cudaGraph_t graph) {
  device().resources.require(graph, "graph");
  return *graph;
}

Node member(cudaGraph_t graph, Node node) {
  // A dependency is usually among the latest nodes.
  const auto& nodes = alive(graph).nodes;
  if (std::any_of(nodes.rbegin(), nodes.rend(),
                  [&](const CUgraphNode_st& own) { return &own == node; }))
    return node;
  throw ApiError{cudaErrorInvalidValue, "the node is not in the graph"};
}

cudaError_t add(const char* function, Node* node, cudaGraph_t graph, const Node* after,
                size_t count, const std::function<Work()>& work) {
  return api(function, [&] {
    std::vector<Node> dependencies;
    for (Node dependency : std::span(after, count))
      dependencies.push_back(member(graph, dependency));
    *node = alive(graph).add(work(), dependencies);
  });
}

// With no room given, this only counts.
void list(const std::vector<Node>& all, Node* nodes, size_t* count) {
  if (nodes != nullptr) {
    for (size_t i = 0; i < *count; ++i) nodes[i] = i < all.size() ? all[i] : nullptr;
  }
  *count = nodes == nullptr ? all.size() : std::min(*count, all.size());
}

cudaError_t list_nodes(const char* function, cudaGraph_t graph, Node* nodes, size_t* count,
                       bool only_roots) {
  return api(function, [&] {
    std::vector<Node> all;
    for (CUgraphNode_st& node : alive(graph).nodes) {
      if (!only_roots || node.dependencies.empty()) all.push_back(&node);
    }
    list(all, nodes, count);
  });
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return api(__func__, [&] {
    *graph = &device().graphs.emplace_back();
    device().resources.acquire(*graph, "a graph");
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  const cudaError_t error = cudaGraphCreate(clone, 0);
  return error != cudaSuccess ? error : api(__func__, [&] { (*clone)->copy(alive(graph)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&] {
    if (!device().resources.relinquish(graph))
      throw ApiError{cudaErrorInvalidValue, "the graph is not alive"};
    *graph = {};
  });
}

cudaError_t cudaGraphAddEmptyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count) {
  return add(__func__, node, graph, after, count, [] { return Work(); });
}

cudaError_t cudaGraphAddKernelNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaKernelNodeParams* kernel) {
  return add(__func__, node, graph, after, count, [&] { return work_of(*kernel); });
}

cudaError_t cudaGraphAddMemcpyNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return add(__func__, node, graph, after, count, [&] { return work_of(*copy); });
}

cudaError_t cudaGraphAddMemcpyNode1D(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     void* target, const void* source, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add(__func__, node, graph, after, count, [&] {
    return copy_work(device(), {"a copy node", {target}, {source}, {bytes}, kind});
  });
}

cudaError_t cudaGraphAddMemsetNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                   const cudaMemsetParams* fill) {
  return add(__func__, node, graph, after, count, [&] { return work_of(*fill); });
}

cudaError_t cudaGraphAddHostNode(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                 const cudaHostNodeParams* host) {
  return add(__func__, node, graph, after, count, [&] { return work_of(*host); });
}

cudaError_t cudaGraphAddChildGraphNode(Node* node, cudaGraph_t graph, const Node* after,
                                       size_t count, cudaGraph_t child) {
  auto copy = std::make_unique<CUgraph_st>();
  const cudaError_t error = add(__func__, node, graph, after, count, [&] {
    copy->copy(alive(child));
    return Work{.type = cudaGraphNodeTypeGraph};
  });
  if (error == cudaSuccess) (*node)->child = graph->children.emplace_back(std::move(copy)).get();
  return error;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const Node* from, const Node* to,
                                     const cudaGraphEdgeData* /*data*/, size_t count) {
#else
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const Node* from, const Node* to,
                                     size_t count) {
#endif
  return api(__func__, [&] {
    for (size_t i = 0; i < count; ++i)
      member(graph, to[i])->dependencies.push_back(member(graph, from[i]));
  });
}

cudaError_t cudaGraphKernelNodeSetParams(Node node, const cudaKernelNodeParams* kernel) {
  return api(__func__, [&] { node->work = work_of(*kernel); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, Node* nodes, size_t* count) {
  return list_nodes(__func__, graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, Node* nodes, size_t* count) {
  return list_nodes(__func__, graph, nodes, count, true);
}

cudaError_t cudaGraphNodeGetType(Node node, cudaGraphNodeType* type) {
  return api(__func__, [&] { *type = node->work.type; });
}

cudaError_t cudaGraphNodeFindInClone(Node* node, Node original, cudaGraph_t clone) {
  return api(__func__, [&] {
    const auto found = std::ranges::find(alive(clone).nodes, original, &CUgraphNode_st::original);
    if (found == clone->nodes.end())
      throw ApiError{cudaErrorInvalidValue, "the graph has no clone of the node"};
    *node = &*found;
  });
}
