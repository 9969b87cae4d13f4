// A graph that is ready to launch. Each branch gets a stream of its own, so that nodes with no path
// between them are unordered.
#pragma once

#include "common/simulator/driver/graph.hpp"

namespace sim {

struct Step {
  Command command;
  Work work;
  std::vector<std::size_t> after;  // earlier steps
  cudaGraphNode_t node;
  std::size_t branch = 0;
  bool is_enabled = true;
};

// With the nodes of child graphs in place of theirs. Throws an ApiError if there is a cycle.
std::vector<Step> steps_of(const CUgraph_st& graph);

}  // namespace sim

struct CUgraphExec_st {  // NOLINT(readability-identifier-naming): what a cudaGraphExec_t points to
  static constexpr auto kind = sim::ObjectKind::executable_graph;

  std::vector<sim::Step> steps;
  unsigned long long flags;
  std::vector<cudaStream_t> branches = {};  // all but the first, which is the launch's own stream
  sim::VectorClock latest_launch = {};
};
