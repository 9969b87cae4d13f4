#include "common/simulator/engine/cluster.hpp"

#include <algorithm>

namespace sim {
namespace {

std::uint64_t flatten(uint3 index, dim3 shape) {
  return (std::uint64_t{index.z} * shape.y + index.y) * shape.x + index.x;
}

}  // namespace

Cluster::Cluster(Context& context, Grid& grid, std::size_t first_slot)
    : context_(context), launch_(*grid.operation) {
  for (std::size_t rank = 0; rank < volume(launch_.cluster); ++rank)
    blocks_.emplace_back(context, grid, *this, first_slot + rank, rank);
}

dim3 Cluster::shape_of_grid(const Operation& launch) {
  const auto [x, y, z] = launch.cluster;
  return {launch.grid.x / x, launch.grid.y / y, launch.grid.z / z};
}

std::uint64_t Cluster::number_of_cluster_with(std::uint64_t block, const Operation& launch) {
  const uint3 index = unflatten(block, launch.grid);
  const auto [x, y, z] = launch.cluster;
  return flatten({index.x / x, index.y / y, index.z / z}, shape_of_grid(launch));
}

void Cluster::start(std::uint64_t number) {
  progress_.clear();
  if (blocks_.size() == 1) return blocks_[0].start(number);
  const uint3 index = unflatten(number, shape_of_grid(launch_));
  const dim3 size = launch_.cluster;
  for (Block& block : blocks_) {
    const uint3 own = unflatten(block.rank(), size);
    block.start(
        flatten({index.x * size.x + own.x, index.y * size.y + own.y, index.z * size.z + own.z},
                launch_.grid));
  }
}

bool Cluster::is_finished() const { return std::ranges::all_of(blocks_, &Block::is_finished); }

Cluster::Progress& Cluster::progress_of(const Warp& warp) {
  const std::size_t warps = warp.block().warps().size();
  progress_.resize(blocks_.size() * warps);
  return progress_[warp.block().rank() * warps + warp.index()];
}

void Cluster::tell(const Actor& by, Lanes lanes, NamedBarrier::Step step, bool is_relaxed) const {
  const auto hops = static_cast<int>(blocks_[0].slot() - by.slot);
  context_.observers.tell<&Observer::on_named_barrier>(
      NamedBarrier{by, lanes, NamedBarrier::of_cluster, step, hops, is_relaxed});
}

void Cluster::arrive(Warp& warp, Lanes lanes, bool is_relaxed) {
  progress_of(warp).arrived |= lanes;
  tell(warp.actor(), lanes, NamedBarrier::Step::arrive, is_relaxed);
  complete_phase();
}

void Cluster::wait(Warp& warp, Lanes lanes) {
  Lanes& may_pass = progress_of(warp).may_pass;
  if ((lanes & may_pass) != 0) tell(warp.actor(), lanes & may_pass, NamedBarrier::Step::pass);
  if ((lanes & ~may_pass) != 0) warp.wait_at_barrier(NamedBarrier::of_cluster, lanes & ~may_pass);
  may_pass &= ~lanes;
}

void Cluster::on_exit() {
  if (std::ranges::any_of(progress_, &Progress::arrived)) complete_phase();
}

// Does nothing while a thread is still to arrive.
void Cluster::complete_phase() {
  for (Block& block : blocks_) {
    for (const Warp& warp : block.warps()) {
      if ((warp.alive() & ~progress_of(warp).arrived) != 0) return;
    }
  }
  tell({.slot = blocks_[0].slot()}, 0, NamedBarrier::Step::complete_phase);
  for (Progress& progress : progress_) progress = {0, progress.arrived};
  for (Block& block : blocks_) {
    for (Warp& warp : block.warps()) {
      std::vector<Waiter> waiters;
      warp.list_waiters(waiters, NamedBarrier::of_cluster);
      warp.pass_barrier(NamedBarrier::of_cluster);
      for (const Waiter& waiter : waiters) {
        tell(waiter.by, waiter.lanes, NamedBarrier::Step::pass);
        progress_of(warp).may_pass &= ~waiter.lanes;
      }
    }
  }
}

}  // namespace sim
