// Graphs, and how one is launched: each branch gets a stream of its own, so that nodes with no path
// between them are unordered.
#pragma once

#include <memory>

#include "common/simulator/driver/queue.hpp"

// NOLINTBEGIN(readability-identifier-naming): what the runtime's handles point to
struct CUgraphNode_st {
  sim::Work work;
  std::vector<cudaGraphNode_t> dependencies = {};
  cudaGraph_t child = nullptr;
  cudaGraphNode_t original = nullptr;  // in a clone
};

struct CUgraph_st {
  static constexpr auto kind = sim::ObjectKind::graph;

  std::deque<CUgraphNode_st> nodes;
  std::vector<std::unique_ptr<CUgraph_st>> children;

  cudaGraphNode_t add(sim::Work work, std::vector<cudaGraphNode_t> dependencies);
  // Adds a copy of every node of `other`.
  void copy(CUgraph_st& other);
  cudaGraph_t add_child(CUgraph_st& original);
};

struct CUgraphExec_st {
  static constexpr auto kind = sim::ObjectKind::executable_graph;

  struct Step {
    sim::Work work;
    std::vector<std::size_t> after;  // earlier steps
    cudaGraphNode_t node;
    std::size_t branch = 0;
  };

  std::vector<Step> steps;
  std::vector<cudaStream_t> branches = {};  // all but the first, which is the launch's own stream
  sim::VectorClock latest_launch = {};

  void launch(sim::Queue& queue, const sim::Queue::Stream& stream);
};
// NOLINTEND(readability-identifier-naming)

namespace sim {

// With the nodes of child graphs in place of theirs. Throws an ApiError if there is a cycle.
std::vector<CUgraphExec_st::Step> steps_of(CUgraph_st& graph);

}  // namespace sim
