// Memory that a graph allocates and frees.
#include "tests/runtime/questions/setup.hpp"

namespace questions::graph_memory {

cudaError_t add_free_node(cudaGraph_t graph, void* pointer, cudaGraphNode_t after = nullptr) {
  return cudaGraphAddMemFreeNode(unused<cudaGraphNode_t>(), graph, &after, after != nullptr ? 1 : 0,
                                 pointer);
}

cudaMemAllocNodeParams allocation_of(size_t size) {
  cudaMemAllocNodeParams allocation{};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location = the_card;
  allocation.bytesize = size;
  return allocation;
}

// A graph of one node, which allocates memory.
struct Allocator {
  cudaGraph_t graph = new_graph();
  cudaMemAllocNodeParams parameters = allocation_of(bytes);
  cudaGraphNode_t node = result_of(cudaGraphAddMemAllocNode, graph, nullptr, 0, &parameters);
  int* buffer = static_cast<int*>(parameters.dptr);
};

QUESTION(outlives_the_launch) {
  const Allocator allocator;
  return {run(allocator.graph), cudaMemset(allocator.buffer, 0, 4), add(allocator.buffer, 3),
          contents(allocator.buffer), cudaFree(allocator.buffer)};
}

QUESTION(freed_in_the_graph) {
  const Allocator allocator;
  require(add_free_node(allocator.graph, allocator.buffer, allocator.node));
  cudaGraphExec_t instance = instance_of(allocator.graph);
  return {run(instance), run(instance)};
}

QUESTION(launched_again_without_free) {
  const Allocator allocator;
  cudaGraphExec_t instance = instance_of(allocator.graph);
  return {run(instance), run(instance), cudaFreeAsync(allocator.buffer, nullptr), run(instance)};
}

QUESTION(freed_on_launch) {
  cudaGraphExec_t instance =
      instance_of(Allocator().graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  return {run(instance), run(instance)};
}

QUESTION(freed_in_other_graph) {
  const Allocator allocator;
  cudaGraph_t other = new_graph();
  return {add_free_node(other, allocator.buffer), run(allocator.graph), run(other)};
}

QUESTION(two_free_nodes) {
  const Allocator allocator;
  return {add_free_node(allocator.graph, allocator.buffer, allocator.node),
          add_free_node(allocator.graph, allocator.buffer, allocator.node),
          add_free_node(new_graph(), allocator.buffer)};
}

QUESTION(free_node_for_ordinary_memory) {
  return {add_free_node(new_graph(), on_device()), add_free_node(new_graph(), nullptr)};
}

QUESTION(two_instances) {
  const Allocator allocator;
  instance_of(allocator.graph);
  return cudaGraphInstantiate(unused<cudaGraphExec_t>(), allocator.graph);
}

QUESTION(cloned) { return cudaGraphClone(unused<cudaGraph_t>(), Allocator().graph); }

QUESTION(as_a_child) {
  return cudaGraphAddChildGraphNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0,
                                    Allocator().graph);
}

QUESTION(node_destroyed) {
  const Allocator allocator;
  return {cudaGraphDestroyNode(empty_node(allocator.graph)), cudaGraphDestroyNode(allocator.node)};
}

QUESTION(allocate_nothing) {
  cudaMemAllocNodeParams allocation = allocation_of(0);
  return cudaGraphAddMemAllocNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0, &allocation);
}

QUESTION(parameters) {
  const Allocator allocator;
  cudaMemAllocNodeParams found{};
  return {cudaGraphMemAllocNodeGetParams(allocator.node, &found), found.bytesize,
          found.dptr == allocator.buffer};
}

QUESTION(use_is_counted) {
  const Allocator allocator;
  std::uint64_t used = 0;
  return {run(allocator.graph),
          cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used),
          used > 0,
          cudaFree(allocator.buffer),
          cudaDeviceGraphMemTrim(0),
          cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &used),
          used};
}

QUESTION(captured_and_launched_again) {
  cudaStream_t stream = capturing();
  stream_ordered(stream);
  cudaGraph_t graph = captured(stream);
  cudaGraphExec_t instance = instance_of(graph);
  return {run(instance), run(instance), cudaGraphClone(unused<cudaGraph_t>(), graph)};
}

QUESTION(captured_scratch_space) {
  int* found = on_device();
  cudaStream_t stream = capturing();
  int* scratch = stream_ordered(stream);
  require(cudaMemsetAsync(scratch, 0, 4, stream));
  require(add(scratch, 3, stream));
  require(cudaMemcpyAsync(found, scratch, 4, within_device, stream));
  require(cudaFreeAsync(scratch, stream));
  cudaGraphExec_t instance = instance_of(captured(stream));
  return {run(instance), run(instance), contents(found)};
}

}  // namespace questions::graph_memory
