// The runner's calls that take or give lists of a graph's nodes.
#pragma once

#include "common/grading/remote/copy_calls.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
namespace grading::remote::special {

using Node = cudaGraphNode_t;

inline std::vector<Node> known_nodes(const Node* nodes, size_t count) {
  std::vector<Node> all = read_array(nodes, count);
  for (Node& node : all) node = known(node);
  return all;
}

template <auto function>
auto add_node(Node* node, cudaGraph_t graph, const Node* after, size_t count, auto... rest) {
  return function(Out(node), known(graph), known_nodes(after, count).data(), count, adapt(rest)...);
}

inline auto cudaGraphAddMemcpyNode1D(Node* node, cudaGraph_t graph, const Node* after, size_t count,
                                     void* target, const void* source, size_t bytes,
                                     cudaMemcpyKind kind) {
  const Time time{.is_in_graph = true};
  return ::cudaGraphAddMemcpyNode1D(Out(node), known(graph), known_nodes(after, count).data(),
                                    count, to(target, bytes, time), from(source, bytes, time),
                                    bytes, kind);
}

inline const cudaGraphEdgeData* no_edges(const cudaGraphEdgeData* edges) {
  if (edges != nullptr) backend::exit_unsupported("data on a graph's edges");
  return nullptr;
}

inline auto cudaGraphAddDependencies(cudaGraph_t graph, const Node* earlier, const Node* later,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData* edges,
#endif
                                     size_t count) {
  return ::cudaGraphAddDependencies(known(graph), known_nodes(earlier, count).data(),
                                    known_nodes(later, count).data(),
#if CUDART_VERSION >= 13000
                                    no_edges(edges),
#endif
                                    count);
}

inline auto cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const Node* after,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return ::cudaStreamBeginCaptureToGraph(
      known(stream), known(graph), known_nodes(after, count).data(), no_edges(edges), count, mode);
}

template <auto function>
auto list_nodes(cudaGraph_t graph, Node* result, size_t* result_count) {
  size_t count = result == nullptr ? 0 : read_array(result_count, 1)[0];
  std::vector<Node> nodes = read_array(result, count);
  const cudaError_t error = function(known(graph), nodes.data(), &count);
  for (size_t i = 0; i < nodes.size(); ++i) {
    runner::issue_handle(typeid(Node),
                         nodes[i] = error == cudaSuccess && i < count ? nodes[i] : nullptr);
  }
  write_runner(static_cast<void*>(result), static_cast<void*>(nodes.data()),
               nodes.size() * sizeof(void*));
  write_runner(result_count, &count, sizeof count);
  return error;
}

inline auto cudaGraphGetNodes(auto... arguments) {
  return list_nodes<::cudaGraphGetNodes>(arguments...);
}

inline auto cudaGraphGetRootNodes(auto... arguments) {
  return list_nodes<::cudaGraphGetRootNodes>(arguments...);
}

inline auto cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* given) {
  cudaGraphInstantiateParams own = read_array(given, 1)[0];
  own.uploadStream = known(own.uploadStream);
  const cudaError_t error = ::cudaGraphInstantiateWithParams(Out(executable), known(graph), &own);
  write_runner(given, &own, sizeof own);
  return error;
}

}  // namespace grading::remote::special
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
