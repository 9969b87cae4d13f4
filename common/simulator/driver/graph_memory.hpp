// The memory that graphs allocate. It gets its address when its node is added, and keeps that for
// as long as any graph can allocate it again. The program owns it from each launch until it is
// freed.
#pragma once

#include "common/simulator/driver/executable_graph.hpp"

namespace sim {

class GraphMemory {
 public:
  struct Reservation {
    Region& region;
    cudaGraph_t owner;
    cudaGraph_t freed_in = nullptr;  // the latest graph to have a node that frees it
  };

  explicit GraphMemory(Device& device) : device_(device) {}

  // The work of a new node. These throw an ApiError.
  Work allocation(cudaGraph_t graph, Allocation& request);
  Work deallocation(cudaGraph_t graph, const Deallocation& request);
  // Gives the program what a launch allocates, and takes what it frees. Throws an ApiError.
  void prepare_launch(const CUgraphExec_st& executable, const std::function<void(Work)>& enqueue);

  // Null unless a graph's memory starts there.
  std::shared_ptr<Reservation> find(const void* start) const;
  // Gives back the memory that neither the program nor any graph still has.
  void trim();
  GraphMemoryInfo info() const;

 private:
  Device& device_;
  std::map<const void*, std::shared_ptr<Reservation>> reservations_;
  std::size_t most_bytes_ = 0;
};

}  // namespace sim
