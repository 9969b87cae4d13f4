// Blocks that start together, and their barrier. A block that is launched without a cluster has one
// of its own.
#pragma once

#include "common/simulator/engine/block.hpp"

namespace sim {

class Cluster {
 public:
  Cluster(Context& context, Grid& grid, std::size_t first_slot);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  // The shape of the grid, in clusters.
  static dim3 shape_of_grid(const Operation& launch);
  static std::uint64_t number_of_cluster_with(std::uint64_t block, const Operation& launch);

  // The same object runs one cluster after another.
  void start(std::uint64_t number);
  bool is_finished() const;

  // The barrier does not wait for threads that have exited.
  void arrive(Warp& warp, Lanes lanes, bool is_relaxed);
  void wait(Warp& warp, Lanes lanes);
  void on_exit();

  std::deque<Block>& blocks() { return blocks_; }  // by rank

 private:
  struct Progress {
    Lanes arrived = 0;   // in the present phase
    Lanes may_pass = 0;  // the one before
  };

  Progress& progress_of(const Warp& warp);
  void complete_phase();
  void tell(const Actor& by, Lanes lanes, NamedBarrier::Step step, bool is_relaxed = false) const;

  Context& context_;
  const Operation& launch_;
  std::deque<Block> blocks_;
  std::vector<Progress> progress_;  // of each warp of each block; empty until the barrier is used
};

}  // namespace sim
