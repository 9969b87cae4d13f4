#include "common/simulator/driver/executable_graph.hpp"

#include <algorithm>

#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

// Appends the graph's steps, and returns the number of one that follows them all.
std::size_t flatten(const CUgraph_st& graph, const std::vector<std::size_t>& before,
                    std::vector<Step>& steps) {
  std::map<cudaGraphNode_t, std::size_t> placed;
  const auto is_placed = [&](cudaGraphNode_t node) { return placed.contains(node); };
  std::vector<std::size_t> all = before;
  while (placed.size() < graph.nodes.size()) {
    const std::size_t known = placed.size();
    for (cudaGraphNode_t node : graph.nodes) {
      if (is_placed(node) || !std::ranges::all_of(node->dependencies, is_placed)) continue;
      std::vector<std::size_t> after =
          node->dependencies.empty() ? before : std::vector<std::size_t>();
      for (cudaGraphNode_t dependency : node->dependencies) after.push_back(placed[dependency]);
      const auto* child = std::get_if<cudaGraph_t>(&node->command);
      if (child == nullptr) steps.push_back({node->command, node->work, after, node});
      const std::size_t last = child == nullptr ? steps.size() - 1 : flatten(**child, after, steps);
      all.push_back(placed[node] = last);
    }
    refuse_if(placed.size() == known, "the graph's dependencies form a cycle");
  }
  steps.push_back({{}, {.keeps = std::make_shared<References>(graph.references)}, all, nullptr});
  return steps.size() - 1;
}

// The event that the step records or waits for, or null. Throws an ApiError if it is destroyed.
template <typename Use>
CUevent_st* event_of(const Device& device, const Step& step) {
  const auto* use = std::get_if<Use>(&step.command);
  return use == nullptr ? nullptr : &device.alive(use->event);
}

}  // namespace

std::vector<Step> steps_of(const CUgraph_st& graph) {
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

void Driver::launch(cudaGraphExec_t executable, cudaStream_t stream) {
  CUgraphExec_st& graph = device_.alive(executable);
  refuse_in_capture(stream);
  for (const Step& step : graph.steps) {  // a launch that fails must add no work
    event_of<EventWait>(device_, step);
    event_of<EventRecord>(device_, step);
  }
  Queue& queue = device_.queue;
  const Queue::Stream& own = queue.stream(stream);
  device_.graph_memory.prepare_launch(
      graph, [&](Work work) { queue.enqueue(own, std::move(work), graph.latest_launch); });
  const Trace origin = host_trace();
  const VectorClock start = queue.enqueue(own, {}, graph.latest_launch);
  std::vector<VectorClock> ends;
  for (const Step& step : graph.steps) {
    while (graph.branches.size() < step.branch)
      graph.branches.push_back(queue.create_stream(false));
    VectorClock after = start;
    for (const std::size_t earlier : step.after) join(after, ends[earlier]);
    if (const CUevent_st* event = event_of<EventWait>(device_, step))
      join(after, event->recorded.value_or(VectorClock{}));
    Work work = step.is_enabled ? step.work : Work{};
    work.operation.origin.insert(work.operation.origin.end(), origin.begin(), origin.end());
    work.operation.graph_launch = start.at(own.number) << 24 | own.number;
    ends.push_back(
        queue.enqueue(step.branch == 0 ? own : queue.stream(graph.branches[step.branch - 1]),
                      std::move(work), after));
    if (CUevent_st* event = event_of<EventRecord>(device_, step))
      *event = {event->is_timed, ends.back()};
  }
  graph.latest_launch =
      ends.back();  // the last step follows all others, so it is in the first branch
}

unsigned long long Driver::flags_of(cudaGraphExec_t executable) {
  return device_.alive(executable).flags;
}

}  // namespace sim
