// Graphs and their nodes, as the program builds them.
#pragma once

#include <memory>
#include <unordered_map>

#include "common/simulator/driver/queue.hpp"

// NOLINTBEGIN(readability-identifier-naming): what the runtime's handles point to
struct CUgraphNode_st {
  sim::Command command;
  sim::Work work;
  sim::Nodes dependencies;
  cudaGraph_t graph;
  cudaGraphNode_t original = nullptr;  // in a clone
};

struct CUgraph_st {
  sim::Nodes nodes = {};
  sim::References references = {};
  bool is_child = false;
  bool has_memory_nodes = false;
  cudaGraphExec_t latest_executable = nullptr;
};
// NOLINTEND(readability-identifier-naming)

namespace sim {

// All of a device's graphs: the program's own, their children, and those that are being captured.
// Every function throws an ApiError for a bad handle.
class Graphs {
 public:
  explicit Graphs(Device& device) : device_(device) {}

  CUgraph_st& create();
  CUgraph_st& clone(cudaGraph_t original);
  void destroy(cudaGraph_t handle);
  CUgraph_st& graph(cudaGraph_t handle) const;

  CUgraphNode_st& add(cudaGraph_t handle, const Nodes& after, Command command);
  void remove(cudaGraphNode_t handle);
  CUgraphNode_st& node(cudaGraphNode_t handle) const;
  void require_members(cudaGraph_t handle, Nodes nodes) const;

 private:
  CUgraphNode_st& keep(CUgraphNode_st added);
  void forget(cudaGraphNode_t handle);

  Device& device_;
  std::deque<CUgraph_st> all_;  // never shrinks, so a stale handle is recognised
  std::set<cudaGraph_t> alive_;
  std::unordered_map<cudaGraphNode_t, std::unique_ptr<CUgraphNode_st>> nodes_;
};

// The work of any node but those for memory. Throws an ApiError.
Work node_work(Device& device, const Command& command);

}  // namespace sim
