// The runtime's functions that make graphs, and connect and list their nodes.
#include <algorithm>

#include "common/simulator/api/api.hpp"

using namespace sim;

namespace {

using Node = cudaGraphNode_t;
using std::size_t;

// With no room given, this only counts.
void list_nodes(const Nodes& all, Node* nodes, cudaGraphEdgeData* edges, size_t& count) {
  for (size_t i = 0; nodes != nullptr && i < count; ++i) {
    nodes[i] = i < all.size() ? all[i] : nullptr;
    if (edges != nullptr) edges[i] = {};
  }
  count = nodes == nullptr ? all.size() : std::min(count, all.size());
}

Nodes nodes_where(cudaGraph_t graph, const std::function<bool(const NodeInfo&)>& is_wanted) {
  Nodes nodes = driver().nodes(graph);
  std::erase_if(nodes, [&](Node node) { return !is_wanted(driver().node(node)); });
  return nodes;
}

cudaError_t set_edges(const char* function, cudaGraph_t graph, const Node* from, const Node* to,
                      const cudaGraphEdgeData* edges, size_t count, bool exist) {
  return api(function, [&] {
    require_plain_edges(edges, count);
    for (size_t i = 0; i < count; ++i)
      driver().set_edge(graph, given(from, count)[i], given(to, count)[i], exist);
  });
}

}  // namespace

void sim::require_plain_edges(const cudaGraphEdgeData* edges, size_t count) {
  for (const cudaGraphEdgeData& edge : std::span(edges, edges == nullptr ? 0 : count)) {
    if (edge.from_port != 0 || edge.to_port != 0 || edge.type != 0)
      throw Unsupported{"data on a graph's edges"};
  }
}

Nodes sim::node_list(const Node* first, size_t count) {
  const std::span nodes = given(first, count);
  return {nodes.begin(), nodes.end()};
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api(__func__, [&] {
    require_flags(flags, 0);
    create(graph, NewGraph{});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return api(__func__, [&] { create(clone, NewGraph{graph}); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return destroy(__func__, ObjectKind::graph, graph);
}

cudaError_t cudaGraphDestroyNode(Node node) {
  return api(__func__, [&] { driver().remove_node(node); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const Node* from, const Node* to,
                                     SIM_EDGE_DATA(const) size_t count) {
  return set_edges(__func__, graph, from, to, edge_data, count, true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const Node* from, const Node* to,
                                        SIM_EDGE_DATA(const) size_t count) {
  return set_edges(__func__, graph, from, to, edge_data, count, false);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, Node* nodes, size_t* count) {
  return api(__func__, [&] { list_nodes(driver().nodes(graph), nodes, nullptr, given(count)); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, Node* nodes, size_t* count) {
  const auto is_root = [](const NodeInfo& node) { return node.dependencies.empty(); };
  return api(__func__,
             [&] { list_nodes(nodes_where(graph, is_root), nodes, nullptr, given(count)); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, Node* from, Node* to,
                              SIM_EDGE_DATA() size_t* count) {
  return api(__func__, [&] {
    refuse_if((from == nullptr) != (to == nullptr), "it needs both lists, or neither");
    Nodes earlier;
    Nodes later;
    for (Node node : driver().nodes(graph)) {
      std::ranges::copy(driver().node(node).dependencies, std::back_inserter(earlier));
      later.resize(earlier.size(), node);
    }
    size_t room = given(count);
    list_nodes(earlier, from, edge_data, room);
    list_nodes(later, to, edge_data, *count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(Node node, Node* nodes, SIM_EDGE_DATA() size_t* count) {
  return api(__func__,
             [&] { list_nodes(driver().node(node).dependencies, nodes, edge_data, given(count)); });
}

cudaError_t cudaGraphNodeGetDependentNodes(Node node, Node* nodes, SIM_EDGE_DATA() size_t* count) {
  const auto follows = [&](const NodeInfo& other) {
    return std::ranges::count(other.dependencies, node) != 0;
  };
  return api(__func__, [&] {
    list_nodes(nodes_where(driver().node(node).graph, follows), nodes, edge_data, given(count));
  });
}

cudaError_t cudaGraphNodeGetType(Node node, cudaGraphNodeType* type) {
  return api(__func__, [&] { given(type) = driver().node(node).type; });
}

cudaError_t cudaGraphNodeFindInClone(Node* node, Node original, cudaGraph_t clone) {
  return api(__func__, [&] {
    const Nodes found =
        nodes_where(clone, [&](const NodeInfo& own) { return own.original == original; });
    refuse_if(original == nullptr || found.empty(), "the graph has no clone of the node");
    given(node) = found[0];
  });
}
