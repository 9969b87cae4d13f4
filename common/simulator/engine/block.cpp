#include "common/simulator/engine/block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "common/simulator/engine/cluster.hpp"
#include "common/simulator/engine/mbarrier_state.hpp"

namespace sim {

Block::Block(Context& context, Grid& grid, Cluster& cluster, std::size_t slot, int rank)
    : context_(context), grid_(grid), cluster_(cluster), slot_(slot), rank_(rank) {
  const std::uint64_t warps = (volume(grid.operation->block) + warp_size - 1) / warp_size;
  for (std::uint64_t i = 0; i < warps; ++i) warps_.emplace_back(context, *this, i);
  shared_memory_.resize((grid.kernel->dynamic_shared().capacity + 7) / 8);
}

void Block::start(std::uint64_t number) {
  number_ = number;
  index_ = unflatten(number, grid_.operation->grid);
  thread_at_end_.reset();
  pending_loads.clear();
  for (const int barrier : EachLane{std::exchange(barriers_in_use_, 0)}) barriers_[barrier] = {};
  std::ranges::fill(shared_memory_, poison_bits);
  const std::size_t first_zero = grid_.kernel->reserved_shared_position;
  const std::size_t zeros = grid_.kernel->reserved_shared_bytes;
  std::ranges::fill(std::span(shared_memory_).subspan(first_zero / 8, zeros / 8), 0);
  std::uint64_t threads = volume(grid_.operation->block);
  for (Warp& warp : warps_) {
    warp.start(grid_.kernel->entry, threads >= warp_size ? all_lanes : lane_bit[threads] - 1);
    live_warps_ |= lane_bit[warp.index()];
    threads -= warp_size;
  }
  context_.observers.tell<&Observer::on_block_start>(
      BlockStart{slot_, number, shared_memory_.size() * 8, first_zero, zeros, rank_,
                 grid_.kernel->uses_async_proxy});
}

void Block::arrive(Warp& warp, Lanes lanes, const Arrival& arrival) {
  BarrierState& state = barriers_[arrival.barrier];
  barriers_in_use_ |= lane_bit[arrival.barrier];
  state.arrived[warp.index()] |= lanes;
  state.threads = arrival.threads;
  state.is_aligned = state.is_aligned && arrival.is_aligned;
  state.tally += std::uint64_t(std::popcount(lanes)) << 32 | std::popcount(arrival.votes & lanes);
  if (arrival.threads != 0) {
    context_.observers.tell<&Observer::on_named_barrier>(
        NamedBarrier{warp.actor(), lanes, arrival.barrier});
  }
  if (arrival.waits) warp.wait_at_barrier(arrival.barrier, lanes);
  update(arrival.barrier, warp);
}

void Block::wait_for_warpgroup(Warp& warp, Lanes lanes) {
  arrive(warp, lanes, {barrier_count + warp.index() / warps_in_group, warps_in_group * warp_size});
}

void Block::on_exit(Warp& warp) {
  if (warp.alive() == 0) live_warps_ &= ~lane_bit[warp.index()];
  for (const int barrier : EachLane{barriers_in_use_}) update(barrier, warp);
  cluster_.on_exit();
  if (!is_finished()) return;
  for (Warp& each : warps_) {
    for (const PendingStore& store : std::exchange(each.async.stores, {})) store.complete(warp);
  }
  context_.observers.tell<&Observer::on_block_end>(BlockEnd{slot_});
}

const Region* Block::shared_variable_at(Address address) const {
  const std::deque<Region>& variables = grid_.kernel->shared_variables;
  const Address slot = (address - addresses::shared) >> addresses::shared_slot_bits;
  if (!grid_.kernel->has_descriptors)
    return slot - 1 < variables.size() ? &variables[slot - 1] : nullptr;
  const auto distance = [&](const Region& variable) {
    return variable.size == 0           ? UINT64_MAX
           : address < variable.start   ? variable.start - address
           : variable.holds(address, 1) ? 0
                                        : address - variable.start - variable.size + 1;
  };
  return slot == 0 ? &*std::ranges::min_element(variables, {}, distance) : nullptr;
}

std::optional<std::size_t> Block::rank_of_window(Address address) const {
  const Address window = (address - addresses::shared) / grid_.kernel->shared_window();
  const bool is_mapped = grid_.kernel->maps_addresses && window - 1 < addresses::most_ranks;
  return is_mapped ? std::optional(window - 1) : std::nullopt;
}

Address Block::in_block(std::size_t rank, Address address) const {
  const Address window = grid_.kernel->shared_window();
  const Address own = addresses::shared + (address - addresses::shared) % window;
  if (std::cmp_equal(rank, rank_)) return own;
  return own + (std::min(rank, addresses::most_ranks - 1) + 1) * window;
}

int Block::bytes_on_way_to(Address barrier) const {
  int bytes = 0;
  for (const PendingLoad& load : pending_loads)
    bytes += load.work.barrier == barrier ? load.bytes : 0;
  return bytes;
}

void Block::describe(Waiter& waiter) {
  const AsyncState& state = warps_[waiter.by.warp].async;
  if (state.waits_for_registers) waiter.reason = Waiter::Reason::registers;
  for (std::uint32_t number = 0; number < barrier_count; ++number) {
    const BarrierState& own = barriers_[number];
    if (waiter.reason == Waiter::Reason::barrier && own.threads != 0 &&
        (own.arrived[waiter.by.warp] & waiter.lanes) != 0) {
      const unsigned arrived = std::popcount(own.complete_warps) * warp_size;
      waiter.counted_barrier = {number, own.threads, arrived};
    }
  }
  const Lanes polling = waiter.lanes & state.polling;
  if (waiter.reason != Waiter::Reason::memory || polling == 0) return;
  const Address address = state.polled[first_of(polling)];
  const Region& variable = *shared_variable_at(address);
  const auto& barrier =
      *reinterpret_cast<const MbarrierState*>(shared_memory() + variable.position(address));
  const int missing = static_cast<int>(barrier.bytes) - bytes_on_way_to(address);
  // A report names no members of a struct, but must tell its barriers apart.
  const bool is_member = variable.shape.is_scalar && variable.size > sizeof barrier;
  waiter.mbarrier = {is_member
                         ? fmt::format("byte {} of {}", address - variable.start, variable.name)
                         : variable.spell(address, 1),
                     static_cast<int>(barrier.phase), static_cast<int>(barrier.pending), missing};
}

void Block::on_end_of_kernel(const Warp& warp, Lanes lanes) {
  const int thread = warp.index() * warp_size + first_of(lanes);
  thread_at_end_ = std::min(thread, thread_at_end_.value_or(thread));
}

// A barrier counts whole warps, and does not wait for threads that have exited.
void Block::update(std::uint32_t barrier, const Warp& warp) {
  BarrierState& state = barriers_[barrier];
  const Lanes arrived = state.arrived[warp.index()];
  if (arrived != 0 && (warp.alive() & ~arrived) == 0)
    state.complete_warps |= lane_bit[warp.index()];
  const bool is_whole_block = state.threads == 0 || state.threads >= warps_.size() * warp_size;
  if (is_whole_block
          ? (live_warps_ & ~state.complete_warps) == 0
          : std::popcount(state.complete_warps) * std::uint32_t{warp_size} >= state.threads) {
    release(barrier);
  }
}

void Block::release(std::uint32_t barrier) {
  BarrierState& state = barriers_[barrier];
  waiters_.clear();
  for (const int index : EachLane{state.complete_warps}) {
    Warp& warp = warps_[index];
    const std::size_t first = waiters_.size();
    warp.list_waiters(waiters_, barrier);
    warp.pass_barrier(barrier);
    for (const Waiter& waiter : std::span(waiters_).subspan(first)) {
      if (waiter.lanes == all_lanes) warp.offers.fill(state.tally);
      if (waiter.lanes == all_lanes) continue;
      for (const int lane : EachLane{waiter.lanes}) warp.offers[lane] = state.tally;
    }
    state.arrived[index] = 0;
  }
  if (state.threads == 0) {
    context_.observers.tell<&Observer::on_barrier>(
        Barrier{waiters_, state.is_aligned, thread_at_end_});
  } else {
    context_.observers.tell<&Observer::on_named_barrier>(
        NamedBarrier{{.slot = slot_}, 0, barrier, NamedBarrier::Step::complete_phase});
    for (const Waiter& waiter : waiters_) {
      context_.observers.tell<&Observer::on_named_barrier>(
          NamedBarrier{waiter.by, waiter.lanes, barrier, NamedBarrier::Step::pass});
    }
  }
  state = {.arrived = state.arrived, .threads = state.threads};
  if (std::ranges::max(state.arrived) == 0) barriers_in_use_ &= ~lane_bit[barrier];
}

}  // namespace sim
