#include "common/simulator/driver/graph.hpp"

#include <algorithm>

#include "common/simulator/driver/device.hpp"

namespace sim {

Work node_work(Device& device, const Command& command) {
  const auto with_event = [&](cudaEvent_t event, cudaGraphNodeType type) {
    refuse_if(!device.resources.is_alive(ObjectKind::event, event),
              "the event has been destroyed or never created");
    return Work{.type = type};
  };
  if (const auto* record = std::get_if<EventRecord>(&command))
    return with_event(record->event, cudaGraphNodeTypeEventRecord);
  if (const auto* wait = std::get_if<EventWait>(&command))
    return with_event(wait->event, cudaGraphNodeTypeWaitEvent);
  if (std::holds_alternative<cudaGraph_t>(command)) return {.type = cudaGraphNodeTypeGraph};
  return work_of(device, command);
}

CUgraph_st& Graphs::create() { return **alive_.insert(&all_.emplace_back()).first; }

CUgraph_st& Graphs::clone(cudaGraph_t original) {
  refuse_if(graph(original).has_memory_nodes,
            "a graph that allocates or frees memory cannot be cloned, or be a child",
            cudaErrorNotSupported);
  CUgraph_st& copy = create();
  copy.references = original->references;
  std::map<cudaGraphNode_t, cudaGraphNode_t> copies;
  for (cudaGraphNode_t own : original->nodes)
    copies[own] = &keep({own->command, own->work, own->dependencies, &copy, own});
  for (cudaGraphNode_t own : copy.nodes) {
    for (cudaGraphNode_t& dependency : own->dependencies) dependency = copies[dependency];
  }
  return copy;
}

void Graphs::destroy(cudaGraph_t handle) {
  for (cudaGraphNode_t own : std::exchange(graph(handle).nodes, {})) forget(own);
  handle->references.clear();
  alive_.erase(handle);
}

CUgraph_st& Graphs::graph(cudaGraph_t handle) const {
  refuse_if(!alive_.contains(handle), "the graph has been destroyed or never created");
  return *handle;
}

CUgraphNode_st& Graphs::add(cudaGraph_t handle, const Nodes& after, Command command) {
  require_members(handle, after);
  auto* allocation = std::get_if<Allocation>(&command);
  const auto* deallocation = std::get_if<Deallocation>(&command);
  const bool is_for_memory = allocation != nullptr || deallocation != nullptr;
  refuse_if(is_for_memory && handle->is_child, "a child graph cannot allocate or free memory",
            cudaErrorNotSupported);
  Work work = allocation != nullptr     ? device_.graph_memory.allocation(handle, *allocation)
              : deallocation != nullptr ? device_.graph_memory.deallocation(handle, *deallocation)
                                        : node_work(device_, command);
  handle->has_memory_nodes = handle->has_memory_nodes || is_for_memory;
  return keep({std::move(command), std::move(work), after, handle});
}

void Graphs::remove(cudaGraphNode_t handle) {
  CUgraph_st& owner = *node(handle).graph;
  refuse_if(owner.has_memory_nodes,
            "a node cannot be removed from a graph that allocates or frees memory",
            cudaErrorNotSupported);
  std::erase(owner.nodes, handle);
  for (cudaGraphNode_t other : owner.nodes) std::erase(other->dependencies, handle);
  forget(handle);
}

CUgraphNode_st& Graphs::node(cudaGraphNode_t handle) const {
  refuse_if(!nodes_.contains(handle), "the node has been destroyed or never created");
  return *handle;
}

void Graphs::require_members(cudaGraph_t handle, Nodes nodes) const {
  const CUgraph_st& owner = graph(handle);
  for (cudaGraphNode_t own : nodes)
    refuse_if(node(own).graph != &owner, "the node is not in the graph");
  std::ranges::sort(nodes);
  refuse_if(std::ranges::adjacent_find(nodes) != nodes.end(), "it is given the same node twice");
}

// A node has its own copy of a child graph.
CUgraphNode_st& Graphs::keep(CUgraphNode_st added) {
  if (auto* child = std::get_if<cudaGraph_t>(&added.command)) {
    *child = &clone(*child);
    (*child)->is_child = true;
  }
  auto owned = std::make_unique<CUgraphNode_st>(std::move(added));
  CUgraphNode_st& kept = *owned;
  kept.graph->nodes.push_back(&kept);
  nodes_[&kept] = std::move(owned);
  return kept;
}

void Graphs::forget(cudaGraphNode_t handle) {
  if (const auto* child = std::get_if<cudaGraph_t>(&handle->command)) destroy(*child);
  nodes_.erase(handle);
}

}  // namespace sim
