// A resident block: its warps, its shared memory and its barriers.
#pragma once

#include <deque>

#include "common/simulator/engine/grid.hpp"
#include "common/simulator/engine/warp.hpp"

namespace sim {

class Cluster;

struct Arrival {
  std::uint32_t barrier = 0;
  std::uint32_t threads = 0;  // that the barrier waits for; 0 for the whole block
  bool waits = true;
  bool is_aligned = true;
  Lanes votes = 0;
};

class Block {
 public:
  static constexpr std::uint32_t barrier_count = 16;  // that a program can name
  static constexpr int warps_in_group = 4;

  Block(Context& context, Grid& grid, Cluster& cluster, std::size_t slot, int rank);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // The same object runs one block after another.
  void start(std::uint64_t number);
  bool is_finished() const { return live_warps_ == 0; }

  // Each lane that passes the barrier finds a tally in its Warp::offers: the votes in the low
  // word, and the threads in the high one.
  void arrive(Warp& warp, Lanes lanes, const Arrival& arrival);
  // Each warpgroup has a further barrier.
  void wait_for_warpgroup(Warp& warp, Lanes lanes);
  void on_exit(Warp& warp);
  void on_end_of_kernel(const Warp& warp, Lanes lanes);

  Grid& grid() const { return grid_; }
  Cluster& cluster() const { return cluster_; }
  int rank() const { return rank_; }
  std::size_t slot() const { return slot_; }
  std::uint64_t number() const { return number_; }
  const uint3& index() const { return index_; }
  std::byte* shared_memory() { return reinterpret_cast<std::byte*>(shared_memory_.data()); }
  std::deque<Warp>& warps() { return warps_; }

  // The variable that an address in its own window is in or near, or null.
  const Region* shared_variable_at(Address address) const;
  // Nothing for an address in its own window, or in none.
  std::optional<std::size_t> rank_of_window(Address address) const;
  // From any window to that of a rank. Its own window serves for its own rank.
  Address in_block(std::size_t rank, Address address) const;
  // Those of the pending loads that an mbarrier will count.
  int bytes_on_way_to(Address barrier) const;
  // Says what a waiter is waiting for, if that is a counted barrier, an mbarrier or registers.
  void describe(Waiter& waiter);

  std::vector<PendingLoad> pending_loads;  // to its shared memory

 private:
  struct BarrierState {
    std::array<Lanes, max_block_size / warp_size> arrived = {};
    std::uint32_t complete_warps = 0;
    std::uint32_t threads = 0;
    std::uint64_t tally = 0;
    bool is_aligned = true;
  };

  void update(std::uint32_t barrier, const Warp& warp);
  void release(std::uint32_t barrier);

  Context& context_;
  Grid& grid_;
  Cluster& cluster_;
  std::size_t slot_;
  int rank_;
  std::uint64_t number_ = 0;
  uint3 index_ = {};
  std::deque<Warp> warps_;
  std::vector<std::uint64_t> shared_memory_;
  std::uint32_t live_warps_ = 0;
  std::array<BarrierState, barrier_count + max_block_size / warp_size / warps_in_group> barriers_;
  std::uint32_t barriers_in_use_ = 0;
  std::optional<int> thread_at_end_;
  std::vector<Waiter> waiters_;
};

}  // namespace sim
