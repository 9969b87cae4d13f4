// Nodes for kernels, copies, sets, host functions, child graphs and events.
#include "tests/runtime/questions/setup.hpp"

namespace questions::graph_nodes {

cudaError_t add_set_node(const cudaMemsetParams& set, cudaGraph_t graph = new_graph()) {
  return cudaGraphAddMemsetNode(unused<cudaGraphNode_t>(), graph, nullptr, 0, &set);
}

QUESTION(kernel_with_invalid_block) {
  Addition addition(on_device(), 1);
  addition.blockDim = 2048;
  return cudaGraphAddKernelNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0, &addition);
}

QUESTION(kernel_parameters) {
  const Adder adder{5};
  cudaKernelNodeParams found{};
  require(cudaGraphKernelNodeGetParams(adder.node, &found));
  return {found.func == add_kernel, found.gridDim.x, *static_cast<int*>(found.kernelParams[1])};
}

QUESTION(kernel_changed_in_graph) {
  const Adder adder;
  cudaGraphExec_t earlier = instance_of(adder.graph);
  const Addition changed(adder.counter, 10);
  return {cudaGraphKernelNodeSetParams(adder.node, &changed), run(earlier), run(adder.graph),
          contents(adder.counter)};
}

QUESTION(kernel_changed_after_launch) {
  const Adder adder;
  cudaGraphExec_t instance = instance_of(adder.graph);
  const Addition changed(adder.counter, 10);
  return {cudaGraphLaunch(instance, busy()),
          cudaGraphExecKernelNodeSetParams(instance, adder.node, &changed), run(instance),
          contents(adder.counter)};
}

QUESTION(kernel_of_other_graph_changed) {
  const Addition changed(on_device(), 10);
  return cudaGraphExecKernelNodeSetParams(instance_of(Adder().graph), Adder().node, &changed);
}

QUESTION(kernel_parameters_for_empty_node) {
  const Addition addition(on_device(), 1);
  return cudaGraphKernelNodeSetParams(empty_node(new_graph()), &addition);
}

QUESTION(kernel_attribute_is_kept) {
  const Adder adder;
  cudaKernelNodeAttrValue given{};
  cudaKernelNodeAttrValue found{};
  given.priority = -1;
  return {cudaGraphKernelNodeSetAttribute(adder.node, cudaKernelNodeAttributePriority, &given),
          cudaGraphKernelNodeGetAttribute(adder.node, cudaKernelNodeAttributePriority, &found),
          found.priority};
}

QUESTION(general_form) {
  int* counter = on_device();
  Addition addition(counter, 5);
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeKernel;
  parameters.kernel.func = addition.func;
  parameters.kernel.gridDim = parameters.kernel.blockDim = dim3(1);
  parameters.kernel.kernelParams = addition.arguments;
  cudaGraph_t graph = new_graph();
  return {cudaGraphAddNode(unused<cudaGraphNode_t>(), graph, nullptr, nullptr, 0, &parameters),
          run(graph), contents(counter)};
}

QUESTION(copy_past_the_end) {
  return cudaGraphAddMemcpyNode1D(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0, on_device(),
                                  pageable(), bytes + 1, to_device);
}

QUESTION(copy_of_nothing) {
  return cudaGraphAddMemcpyNode1D(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0, on_device(),
                                  on_device(), 0, within_device);
}

QUESTION(copy_changed_in_instance) {
  int* target = on_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node =
      result_of(cudaGraphAddMemcpyNode1D, graph, nullptr, 0, target, on_device(7), 4, inferred);
  cudaGraphExec_t instance = instance_of(graph);
  return {cudaGraphExecMemcpyNodeSetParams1D(instance, node, target, on_device(20), 8, inferred),
          cudaGraphExecMemcpyNodeSetParams1D(instance, node, target, pinned(), 8, inferred),
          run(instance), contents(target, 3)};
}

QUESTION(copy_through_symbol) {
  int* found = on_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = nullptr;
  return {cudaGraphAddMemcpyNodeToSymbol(&first, graph, nullptr, 0, device_symbol, pinned(9), 4, 4,
                                         to_device),
          cudaGraphAddMemcpyNodeFromSymbol(unused<cudaGraphNode_t>(), graph, &first, 1, found,
                                           device_symbol, 12, 0, within_device),
          run(graph), contents(found, 3)};
}

QUESTION(set_wide_elements) {
  int* target = on_device();
  cudaGraph_t graph = new_graph();
  return {add_set_node({target, 8, 1000, 4, 1, 2}, graph), run(graph), contents(target, 4)};
}

QUESTION(set_with_invalid_element_size) {
  return {add_set_node({on_device(), 0, 0, 3, 1, 1}), add_set_node({on_device(), 0, 0, 8, 1, 1})};
}

QUESTION(set_nothing) {
  return {add_set_node({on_device(), 0, 0, 4, 0, 1}), add_set_node({on_device(), 0, 0, 4, 1, 0})};
}

QUESTION(set_value_too_wide) { return add_set_node({on_device(), 0, 1000, 1, 1, 1}); }

QUESTION(host_function_changed) {
  int calls[] = {0, 0};
  const cudaHostNodeParams first{increment, &calls[0]};
  const cudaHostNodeParams second{increment, &calls[1]};
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = result_of(cudaGraphAddHostNode, graph, nullptr, 0, &first);
  cudaGraphExec_t instance = instance_of(graph);
  return {run(instance), cudaGraphExecHostNodeSetParams(instance, node, &second), run(instance),
          calls[0], calls[1]};
}

QUESTION(host_function_is_null) {
  return cudaGraphAddHostNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0,
                              unused<cudaHostNodeParams>());
}

QUESTION(child_is_a_copy) {
  const Adder child;
  cudaGraph_t graph = new_graph();
  result_of(cudaGraphAddChildGraphNode, graph, nullptr, 0, child.graph);
  add_node(child.graph, child.counter, 4, child.node);
  return {run(graph), contents(child.counter)};
}

QUESTION(child_changed_through_its_node) {
  const Adder child;
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = result_of(cudaGraphAddChildGraphNode, graph, nullptr, 0, child.graph);
  cudaGraph_t inside = nullptr;
  require(cudaGraphChildGraphNodeGetGraph(node, &inside));
  add_node(inside, child.counter + 1, 4);
  return {run(graph), contents(child.counter, 2)};
}

QUESTION(record_marks_the_launch) {
  cudaGraph_t graph = new_graph();
  cudaEvent_t event = new_event();
  cudaGraphNode_t node = result_of(cudaGraphAddEventRecordNode, graph, nullptr, 0, event);
  cudaGraphExec_t instance = instance_of(graph);
  return {type_of(node), cudaGraphLaunch(instance, busy()), cudaEventQuery(event),
          cudaEventSynchronize(event), cudaEventElapsedTime(unused<float>(), event, event)};
}

QUESTION(record_changed) {
  cudaGraph_t graph = new_graph();
  cudaEvent_t first = new_event();
  cudaEvent_t second = new_event();
  cudaGraphNode_t node = result_of(cudaGraphAddEventRecordNode, graph, nullptr, 0, first);
  cudaGraphExec_t instance = instance_of(graph);
  return {cudaGraphExecEventRecordNodeSetEvent(instance, node, second), run(instance),
          cudaEventElapsedTime(unused<float>(), first, first),
          cudaEventElapsedTime(unused<float>(), second, second)};
}

QUESTION(wait_holds_the_launch) {
  cudaGraph_t graph = new_graph();
  cudaEvent_t event = new_event();
  result_of(cudaGraphAddEventWaitNode, graph, nullptr, 0, event);
  cudaGraphExec_t instance = instance_of(graph);
  cudaStream_t stream = new_stream();
  return waits_for(nullptr, [=]() -> Answer {
    return {cudaEventRecord(event), cudaGraphLaunch(instance, stream),
            cudaStreamSynchronize(stream)};
  });
}

QUESTION(wait_gives_its_event) {
  cudaEvent_t event = new_event();
  cudaEvent_t found = nullptr;
  cudaGraphNode_t node = result_of(cudaGraphAddEventWaitNode, new_graph(), nullptr, 0, new_event());
  return {cudaGraphEventWaitNodeSetEvent(node, event), cudaGraphEventWaitNodeGetEvent(node, &found),
          found == event, cudaGraphEventRecordNodeGetEvent(node, &found)};
}

QUESTION(event_is_null) {
  return {cudaGraphAddEventRecordNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0, nullptr),
          cudaGraphAddEventWaitNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 0, nullptr)};
}

QUESTION(copy_changed_to_pageable_in_instance) {
  int* target = on_device();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node =
      result_of(cudaGraphAddMemcpyNode1D, graph, nullptr, 0, target, on_device(7), 4, inferred);
  cudaGraphExec_t instance = instance_of(graph);
  return {cudaGraphExecMemcpyNodeSetParams1D(instance, node, target, pageable(30), 4, inferred),
          run(instance), contents(target)};
}

}  // namespace questions::graph_nodes
