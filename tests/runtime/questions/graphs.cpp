// Building, inspecting, instantiating and updating graphs.
#include "tests/runtime/questions/setup.hpp"

namespace questions::graphs {

cudaError_t connect(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
  return cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
}

Answer edges_of(cudaGraph_t graph) {
  size_t count = 0;
  return {cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count), count};
}

cudaError_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  return cudaGraphInstantiateWithFlags(unused<cudaGraphExec_t>(), graph, flags);
}

Answer update(cudaGraphExec_t instance, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo information{};
  return {cudaGraphExecUpdate(instance, graph, &information), information.result};
}

QUESTION(create_with_flags) { return cudaGraphCreate(unused<cudaGraph_t>(), 1); }

QUESTION(null_graph) {
  return {cudaGraphDestroy(nullptr), instantiate(nullptr),
          cudaGraphClone(unused<cudaGraph_t>(), nullptr),
          cudaGraphAddEmptyNode(unused<cudaGraphNode_t>(), nullptr, nullptr, 0)};
}

QUESTION(null_instance) {
  return {cudaGraphLaunch(nullptr, nullptr), cudaGraphUpload(nullptr, nullptr),
          cudaGraphExecDestroy(nullptr)};
}

QUESTION(empty_graph_runs) { return run(new_graph()); }

QUESTION(dependencies_missing) {
  return cudaGraphAddEmptyNode(unused<cudaGraphNode_t>(), new_graph(), nullptr, 1);
}

QUESTION(dependency_in_other_graph) {
  cudaGraphNode_t other = empty_node(new_graph());
  return cudaGraphAddEmptyNode(unused<cudaGraphNode_t>(), new_graph(), &other, 1);
}

QUESTION(dependency_listed_twice) {
  const Adder adder;
  const cudaGraphNode_t twice[] = {adder.node, adder.node};
  return cudaGraphAddEmptyNode(unused<cudaGraphNode_t>(), adder.graph, twice, 2);
}

QUESTION(edge_added_twice) {
  const Adder adder;
  return connect(adder.graph, adder.node, empty_node(adder.graph, adder.node));
}

QUESTION(edge_to_itself) {
  const Adder adder;
  return connect(adder.graph, adder.node, adder.node);
}

QUESTION(cycle) {
  const Adder adder;
  return {connect(adder.graph, empty_node(adder.graph, adder.node), adder.node),
          instantiate(adder.graph)};
}

QUESTION(edge_removed_twice) {
  const Adder adder;
  cudaGraphNode_t next = empty_node(adder.graph, adder.node);
  return {cudaGraphRemoveDependencies(adder.graph, &adder.node, &next, nullptr, 1),
          edges_of(adder.graph),
          cudaGraphRemoveDependencies(adder.graph, &adder.node, &next, nullptr, 1)};
}

QUESTION(neighbours) {
  const Adder adder;
  empty_node(adder.graph, adder.node);
  empty_node(adder.graph, adder.node);
  size_t count = 9;
  return {cudaGraphNodeGetDependencies(adder.node, nullptr, nullptr, &count), count,
          cudaGraphNodeGetDependentNodes(adder.node, nullptr, nullptr, &count), count,
          edges_of(adder.graph)};
}

QUESTION(nodes_into_longer_list) {
  const Adder adder;
  cudaGraphNode_t nodes[] = {nullptr, adder.node};
  size_t count = 2;
  return {cudaGraphGetNodes(adder.graph, nodes, &count), count, nodes[1] == nullptr};
}

QUESTION(roots_into_shorter_list) {
  const Adder adder;
  empty_node(adder.graph);
  size_t count = 1;
  return {cudaGraphGetRootNodes(adder.graph, unused<cudaGraphNode_t>(), &count), count};
}

QUESTION(node_destroyed) {
  const Adder adder;
  add_node(adder.graph, adder.counter, 4, adder.node);
  return {cudaGraphDestroyNode(adder.node), edges_of(adder.graph), run(adder.graph),
          contents(adder.counter)};
}

QUESTION(clone_is_separate) {
  const Adder adder;
  cudaGraph_t clone = result_of(cudaGraphClone, adder.graph);
  cudaGraphNode_t later = add_node(adder.graph, adder.counter, 4, adder.node);
  return {type_of(result_of(cudaGraphNodeFindInClone, adder.node, clone)),
          cudaGraphNodeFindInClone(unused<cudaGraphNode_t>(), later, clone), run(clone),
          contents(adder.counter)};
}

QUESTION(instance_outlives_graph) {
  const Adder adder;
  cudaGraphExec_t instance = instance_of(adder.graph);
  return {cudaGraphDestroy(adder.graph), run(instance), run(instance), contents(adder.counter)};
}

QUESTION(launch_outlives_instance) {
  const Adder adder;
  cudaGraphExec_t instance = instance_of(adder.graph);
  return {cudaGraphLaunch(instance, busy()), cudaGraphExecDestroy(instance),
          contents(adder.counter)};
}

QUESTION(launches_of_one_instance_take_turns) {
  cudaGraphExec_t instance = instance_of(Adder().graph);
  cudaStream_t second = new_stream();
  require(cudaGraphLaunch(instance, busy(new_stream())));
  return {cudaGraphLaunch(instance, second), cudaStreamQuery(second)};
}

QUESTION(upload_does_not_run) {
  const Adder adder;
  return {cudaGraphUpload(instance_of(adder.graph), nullptr), contents(adder.counter)};
}

QUESTION(instantiate_with_invalid_flags) {
  return {instantiate(new_graph(), bad_flags),
          instantiate(new_graph(), cudaGraphInstantiateFlagUpload)};
}

QUESTION(instantiate_with_parameters) {
  cudaGraphInstantiateParams parameters{};
  parameters.flags = cudaGraphInstantiateFlagUpload;
  parameters.result_out = cudaGraphInstantiateError;
  return {cudaGraphInstantiateWithParams(unused<cudaGraphExec_t>(), Adder().graph, &parameters),
          parameters.result_out};
}

QUESTION(flags_of_instance) {
  unsigned long long flags = 0;
  return {cudaGraphExecGetFlags(instance_of(new_graph(), cudaGraphInstantiateFlagAutoFreeOnLaunch),
                                &flags),
          flags};
}

QUESTION(update_arguments) {
  const Adder changed{5};
  cudaGraphExec_t instance = instance_of(Adder().graph);
  return {update(instance, changed.graph), run(instance), contents(changed.counter)};
}

QUESTION(update_with_more_nodes) {
  const Adder adder;
  cudaGraphExec_t instance = instance_of(adder.graph);
  add_node(adder.graph, adder.counter, 4, adder.node);
  return {update(instance, adder.graph), run(instance), contents(adder.counter)};
}

QUESTION(update_with_other_type) {
  cudaGraph_t other = new_graph();
  empty_node(other);
  return update(instance_of(Adder().graph), other);
}

QUESTION(update_with_other_edges) {
  const Adder adder;
  cudaGraphNode_t second = add_node(adder.graph, adder.counter + 1, 1);
  cudaGraphExec_t instance = instance_of(adder.graph);
  require(connect(adder.graph, adder.node, second));
  return update(instance, adder.graph);
}

QUESTION(node_disabled) {
  const Adder adder;
  cudaGraphExec_t instance = instance_of(adder.graph);
  unsigned is_enabled = 9;
  return {cudaGraphNodeSetEnabled(instance, adder.node, 0),
          cudaGraphNodeGetEnabled(instance, adder.node, &is_enabled), is_enabled, run(instance),
          contents(adder.counter)};
}

QUESTION(empty_node_disabled) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = empty_node(graph);
  return cudaGraphNodeSetEnabled(instance_of(graph), node, 0);
}

QUESTION(user_object_references) {
  cudaUserObject_t object = nullptr;
  cudaGraph_t graph = new_graph();
  return {cudaUserObjectCreate(&object, nullptr, do_nothing, 1, 0),
          cudaUserObjectCreate(&object, nullptr, do_nothing, 1, cudaUserObjectNoDestructorSync),
          cudaUserObjectRetain(object, 0),
          cudaGraphRetainUserObject(graph, object),
          cudaGraphReleaseUserObject(graph, object),
          cudaUserObjectRelease(object)};
}

}  // namespace questions::graphs
