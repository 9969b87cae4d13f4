// Builds and updates graphs, and tells of their nodes.
#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

cudaGraphNode_t member(const CUgraph_st& graph, cudaGraphNode_t node) {
  // A dependency is usually among the latest nodes.
  const auto is_it = [&](const CUgraphNode_st& own) { return &own == node; };
  if (std::any_of(graph.nodes.rbegin(), graph.nodes.rend(), is_it)) return node;
  throw ApiError{cudaErrorInvalidValue, "the node is not in the graph"};
}

}  // namespace

cudaGraphNode_t Driver::add_node(cudaGraph_t graph, const Nodes& after, Command command) {
  CUgraph_st& own = device_.alive(graph);
  for (cudaGraphNode_t dependency : after) member(own, dependency);
  const auto* child = std::get_if<cudaGraph_t>(&command);
  if (child == nullptr) return own.add(work_of(device_, std::move(command)), after);
  cudaGraph_t copy = own.add_child(device_.alive(*child));
  cudaGraphNode_t node = own.add({.type = cudaGraphNodeTypeGraph}, after);
  node->child = copy;
  return node;
}

void Driver::add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  const CUgraph_st& own = device_.alive(graph);
  member(own, to)->dependencies.push_back(member(own, from));
}

void Driver::set_node(std::optional<cudaGraphExec_t> executable, cudaGraphNode_t node,
                      Command command) {
  if (!executable) return void(node->work = work_of(device_, std::move(command)));
  auto& steps = device_.alive(*executable).steps;
  const auto step = std::ranges::find(steps, node, &CUgraphExec_st::Step::node);
  Work work = work_of(device_, std::move(command));
  if (step == steps.end() || step->work.type != work.type)
    throw ApiError{cudaErrorInvalidValue, "the executable graph has no such node"};
  step->work = std::move(work);
}

bool Driver::update(cudaGraphExec_t executable, cudaGraph_t graph) {
  const auto steps = steps_of(device_.alive(graph));
  const auto is_alike = [](const auto& a, const auto& b) {
    return a.after == b.after && a.work.type == b.work.type;
  };
  if (!std::ranges::equal(steps, device_.alive(executable).steps, is_alike)) return false;
  for (std::size_t i = 0; i < steps.size(); ++i) executable->steps[i].work = steps[i].work;
  return true;
}

std::vector<NodeInfo> Driver::nodes(cudaGraph_t graph) {
  std::vector<NodeInfo> all;
  for (CUgraphNode_st& node : device_.alive(graph).nodes)
    all.push_back({&node, node.dependencies.empty(), node.original});
  return all;
}

cudaGraphNodeType Driver::type_of(cudaGraphNode_t node) { return node->work.type; }

}  // namespace sim
