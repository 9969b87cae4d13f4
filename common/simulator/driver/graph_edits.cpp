// Builds and updates graphs, and tells of their nodes.
#include "common/simulator/driver/device.hpp"

namespace sim {
namespace {

Step& step_of(CUgraphExec_st& executable, cudaGraphNode_t node) {
  const auto step = std::ranges::find(executable.steps, node, &Step::node);
  refuse_if(node == nullptr || step == executable.steps.end(),
            "the executable graph has no such node");
  return *step;
}

// An executable graph has chosen its way to copy, so the memory cannot become another kind.
bool has_same_memory(const Device& device, const Command& before, const Command& after) {
  const auto is_on_host = [&](const Pitched& side) {
    const Region* region = device.region_at(side.start);
    return region == nullptr || region->space == Space::pinned;
  };
  const auto* a = std::get_if<Copy>(&before);
  const auto* b = std::get_if<Copy>(&after);
  return a == nullptr || b == nullptr ||
         (is_on_host(a->source) == is_on_host(b->source) &&
          is_on_host(a->target) == is_on_host(b->target));
}

// A card accepts this change to one node, and then fails to make the copy.
bool becomes_pageable(const Device& device, const Command& before, const Command& after) {
  const auto* a = std::get_if<Copy>(&before);
  const auto* b = std::get_if<Copy>(&after);
  return a != nullptr && b != nullptr &&
         std::ranges::any_of(std::array{&Copy::source, &Copy::target}, [&](auto side) {
           return device.region_at((a->*side).start) != nullptr &&
                  device.region_at((b->*side).start) == nullptr;
         });
}

}  // namespace

cudaGraphNode_t Driver::add_node(cudaGraph_t graph, const Nodes& after, Command command) {
  return &device_.graphs.add(graph, after, std::move(command));
}

void Driver::remove_node(cudaGraphNode_t node) { device_.graphs.remove(node); }

void Driver::set_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to, bool exists) {
  device_.graphs.require_members(graph, {from, to});
  if (exists) {
    refuse_if(std::ranges::count(to->dependencies, from) != 0, "the graph has this edge already");
    return to->dependencies.push_back(from);
  }
  refuse_if(graph->has_memory_nodes,
            "an edge cannot be removed from a graph that allocates or frees memory",
            cudaErrorNotSupported);
  refuse_if(std::erase(to->dependencies, from) == 0, "the graph has no such edge");
}

void Driver::set_node(std::optional<cudaGraphExec_t> executable, cudaGraphNode_t node,
                      Command command) {
  const auto change = [&](auto& own) {
    // A kernel keeps its attributes, since those are not parameters.
    auto* kernel = std::get_if<KernelLaunch>(&command);
    const auto* before = std::get_if<KernelLaunch>(&own.command);
    if (kernel != nullptr && before != nullptr) {
      kernel->is_cooperative |= before->is_cooperative;
      if (!kernel->cluster) kernel->cluster = before->cluster;
    }
    if (std::holds_alternative<cudaGraph_t>(command)) throw Unsupported{"replacing a child graph"};
    Work work = node_work(device_, command);
    refuse_if(work.type != own.work.type, "the node is of another type");
    own.command = std::move(command);
    own.work = std::move(work);
  };
  if (!executable) return change(device_.graphs.node(node));
  Step& step = step_of(device_.alive(*executable), node);
  const bool is_out_of_reach = becomes_pageable(device_, step.command, command);
  change(step);
  if (!is_out_of_reach) return;
  step.work.run = [&device = device_](const Operation& copy) -> double {
    device.report(
        {Severity::fatal, Code::host_pointer,
         "a copy in an executable graph is changed to pageable memory, which it cannot reach",
         copy.origin});
    throw KernelStopped{cudaErrorIllegalAddress};
  };
}

cudaGraphExecUpdateResultInfo Driver::update(cudaGraphExec_t executable, cudaGraph_t graph) {
  std::vector<Step> steps = steps_of(device_.graphs.graph(graph));
  std::vector<Step>& old = device_.alive(executable).steps;
  if (!std::ranges::equal(steps, old, {}, &Step::after, &Step::after))
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].work.type != old[i].work.type)
      return {cudaGraphExecUpdateErrorNodeTypeChanged, steps[i].node, nullptr};
    if (!has_same_memory(device_, old[i].command, steps[i].command))
      return {cudaGraphExecUpdateErrorParametersChanged, steps[i].node, nullptr};
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    old[i].command = std::move(steps[i].command);
    old[i].work = std::move(steps[i].work);
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

bool& Driver::is_enabled(cudaGraphExec_t executable, cudaGraphNode_t node) {
  Step& step = step_of(device_.alive(executable), node);
  refuse_if(step.work.type > cudaGraphNodeTypeMemset,
            "only a kernel, a copy or a memset can be disabled");
  return step.is_enabled;
}

const Nodes& Driver::nodes(cudaGraph_t graph) { return device_.graphs.graph(graph).nodes; }

References& Driver::references(cudaGraph_t graph) { return device_.graphs.graph(graph).references; }

NodeInfo Driver::node(cudaGraphNode_t handle) {
  const CUgraphNode_st& own = device_.graphs.node(handle);
  return {own.work.type, own.command, own.dependencies, own.graph, own.original};
}

}  // namespace sim
