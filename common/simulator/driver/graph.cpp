#include "common/simulator/driver/graph.hpp"

#include <algorithm>

using namespace sim;

namespace {

using Step = CUgraphExec_st::Step;

// Appends the graph's steps, and returns the number of one that follows them all.
std::size_t flatten(CUgraph_st& graph, const std::vector<std::size_t>& before,
                    std::vector<Step>& steps) {
  std::map<cudaGraphNode_t, std::size_t> placed;
  const auto is_placed = [&](cudaGraphNode_t node) { return placed.contains(node); };
  std::vector<std::size_t> all = before;
  while (placed.size() < graph.nodes.size()) {
    const std::size_t known = placed.size();
    for (CUgraphNode_st& node : graph.nodes) {
      if (is_placed(&node) || !std::ranges::all_of(node.dependencies, is_placed)) continue;
      std::vector<std::size_t> after =
          node.dependencies.empty() ? before : std::vector<std::size_t>();
      for (cudaGraphNode_t dependency : node.dependencies) after.push_back(placed[dependency]);
      if (node.child == nullptr) steps.push_back({node.work, after, &node});
      all.push_back(placed[&node] = node.child == nullptr ? steps.size() - 1
                                                          : flatten(*node.child, after, steps));
    }
    if (placed.size() == known)
      throw ApiError{cudaErrorInvalidValue, "the graph's dependencies form a cycle"};
  }
  steps.push_back({{}, all, nullptr});
  return steps.size() - 1;
}

}  // namespace

std::vector<Step> sim::steps_of(CUgraph_st& graph) {
  std::vector<Step> steps;
  flatten(graph, {}, steps);
  // A step carries on the branch of one that it follows, unless another has done so.
  std::vector<std::size_t> tips;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i].branch = std::ranges::find_first_of(tips, steps[i].after) - tips.begin();
    tips.resize(std::max(tips.size(), steps[i].branch + 1));
    tips[steps[i].branch] = i;
  }
  return steps;
}

cudaGraphNode_t CUgraph_st::add(Work work, std::vector<cudaGraphNode_t> dependencies) {
  return &nodes.emplace_back(CUgraphNode_st{std::move(work), std::move(dependencies)});
}

void CUgraph_st::copy(CUgraph_st& other) {
  std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
  for (CUgraphNode_st& node : other.nodes) copies[&node] = add(node.work, {});
  for (const auto& [original, node] : copies) {
    node->original = original;
    for (cudaGraphNode_t dependency : original->dependencies)
      node->dependencies.push_back(copies[dependency]);
    if (original->child != nullptr) node->child = add_child(*original->child);
  }
}

cudaGraph_t CUgraph_st::add_child(CUgraph_st& original) {
  cudaGraph_t child = children.emplace_back(std::make_unique<CUgraph_st>()).get();
  child->copy(original);
  return child;
}

void CUgraphExec_st::launch(Queue& queue, const Queue::Stream& stream) {
  const Trace origin = host_trace();
  const VectorClock start = queue.enqueue(stream, {}, latest_launch);
  std::vector<VectorClock> ends;
  for (const Step& step : steps) {
    while (branches.size() < step.branch) branches.push_back(queue.create_stream(false));
    VectorClock after = start;
    for (const std::size_t earlier : step.after) join(after, ends[earlier]);
    Work work = step.work;
    work.operation.origin.insert(work.operation.origin.end(), origin.begin(), origin.end());
    work.operation.graph_launch = start.at(stream.number) << 24 | stream.number;
    ends.push_back(
        queue.enqueue(step.branch == 0 ? stream : queue.stream(branches[step.branch - 1]),
                      std::move(work), after));
  }
  latest_launch = ends.back();  // the last step follows all others, so it is in the first branch
}
