#include "common/simulator/checks/races/races.hpp"

#include <algorithm>

#include "common/simulator/checks/races/visit.hpp"

namespace sim {
namespace {

using Update = AccessKind::Update;

Strength strength_of(const AccessKind& kind) {
  if (kind.strength == AccessKind::Strength::atomic) {
    return kind.scope == Scope::block ? Strength::block_atomic : Strength::atomic;
  }
  if (!kind.writes) return kind.is_polled ? Strength::atomic : Strength::weak;
  return kind.strength == AccessKind::Strength::is_volatile || kind.bypasses_l1 ? Strength::flag
                                                                                : Strength::weak;
}

bool holds_zero(const Access& access, int lane) {
  return std::ranges::all_of(std::span(access.memory + access.position(lane), access.width),
                             [](std::byte byte) { return byte == std::byte{0}; });
}

}  // namespace

void Races::on_enqueue(const Operation& operation) {
  timeline_.enqueue(operation);
  latest_kernels_.erase(operation.stream);
}

void Races::on_start(const Operation& operation) {
  Period& latest = latest_kernels_[operation.stream];
  earlier_grid_ = operation.may_start_early ? latest : Period();
  latest = {timeline_.next_span()};
  async_proxy_.forget_works();
  timeline_.start(operation);
  releases_.clear();
  reports_.start_kernel();
  written_.clear();
  if (!signals_.empty()) signals_ = {};
}

void Races::on_end(const Operation& operation) {
  if (!operation.kernel.empty()) latest_kernels_[operation.stream].end = timeline_.next_span();
  reports_.report_deferred();
  timeline_.end();
  if (!timeline_.is_idle() || !timeline_.is_half_used()) return;
  timeline_ = {};
  blocks_.clear();
  shadows_.clear();
}

void Races::on_block_start(const BlockStart& start) {
  while (blocks_.size() <= start.slot) {
    blocks_.push_back(std::make_unique<ResidentBlock>(ResidentBlock{{timeline_, releases_}}));
  }
  ResidentBlock& block = *blocks_[start.slot];
  block.is_in_cluster = volume(timeline_.running()->cluster) > 1;
  block.uses_async_proxy = start.uses_async_proxy;
  block.clock.start(start.block, block.is_in_cluster);
  block.start_of_cluster =
      start.rank == 0 ? block.clock.now() : blocks_[start.slot - 1]->start_of_cluster;
  if (block.is_in_cluster) lifetimes_.start_block(start);
  if (block.uses_async_proxy) async_proxy_.start_block(start);
  block.shared_bytes = start.shared_bytes;
  block.shared_reads.clear(start.shared_bytes);
  // What earlier blocks left here is older than this block's start, so it counts for nothing.
  if (!block.shared_memory.covers(start.shared_bytes))
    block.shared_memory = Shadow(start.shared_bytes);
}

void Races::on_block_end(const BlockEnd& end) {
  ResidentBlock& block = *blocks_[end.slot];
  if (!block.is_in_cluster && !block.uses_async_proxy) return;
  block.clock.pass_barrier();
  if (block.uses_async_proxy) async_proxy_.end_block(end.slot);
  if (block.is_in_cluster) lifetimes_.end_block(end.slot);
}

Shadow& Races::shadow_of(const Region& region) {
  if (shadows_.size() <= region.id) shadows_.resize(region.id + 1);
  std::unique_ptr<Shadow>& shadow = shadows_[region.id];
  if (!shadow) shadow = std::make_unique<Shadow>(region.capacity);
  return *shadow;
}

void Races::on_free(const Region& region) {
  if (region.id < shadows_.size()) shadows_[region.id].reset();
}

void Races::on_access(const Access& access) {
  ResidentBlock& block = *blocks_[access.by.slot];
  const Region& region = *access.region;
  const Strength strength = strength_of(access.kind);
  const Stamp stamp{
      block.clock.now(), 0, 0, strength, access.kind.writes, reports_.number_of(access.by.site)};
  if (access.kind.is_polled || access.kind.update == Update::compare_and_swap)
    reports_.mark_as_poll(stamp);
  if (access.kind.issues_async_copy && access.work == nullptr) reports_.mark_as_copy(stamp);
  if (access.kind.is_fragment && access.kind.writes) reports_.mark_as_fragment_store(stamp);
  if (region.space == Space::shared) {
    touch_shared(block, access, stamp);
  } else if (extent_ == Extent::whole) {
    if ((access.kind.is_polled && !access.kind.writes) || access.kind.acquires)
      reports_.note_handover();
    if (access.kind.update != Update::none && access.kind.update != Update::combine)
      reports_.note_signal();
    if (access.kind.may_end_loop && strength == Strength::weak) reports_.mark_as_loop_test(stamp);
    Visit visit(timeline_, reports_, region, shadow_of(region), &block.clock, access.kind, stamp);
    if (access.kind.writes || access.kind.is_non_coherent) {
      const bool was_written = std::ranges::find(written_, &region) != written_.end();
      if (access.kind.writes && !was_written) written_.push_back(&region);
      if (access.kind.is_non_coherent && was_written) visit.find_stale_reads(access);
    }
    if (earlier_grid_.end != 0) find_early_accesses(block.clock, access);
    access.work == nullptr ? visit.by_warp(access) : visit.by_bulk_copy(access);
  }
  if (access.work != nullptr) return;
  if (block.is_in_cluster && region.space != Space::shared && strength != Strength::weak)
    lifetimes_.note_signal(access);
  find_cas_loads(block, access, strength);
  if (strength != Strength::weak && !access.kind.is_of_mbarrier)
    synchronise(block.clock, access, strength);
}

void Races::touch_shared(ResidentBlock& block, const Access& access, Stamp stamp) {
  if (access.hops != 0) lifetimes_.visit(access, stamp);
  if (block.uses_async_proxy) async_proxy_.check(access);
  if (access.work != nullptr) return;
  const auto visit = [&](const Access& what, Stamp when) {
    Visit(timeline_, reports_, *what.region, blocks_[access.home()]->shared_memory, &block.clock,
          what.kind, when, block.is_in_cluster ? block.start_of_cluster : 0)
        .by_warp(what);
  };
  // There a read still matters after the block's next barrier.
  if (block.is_in_cluster || block.uses_async_proxy) return visit(access, stamp);
  if (!access.kind.writes && stamp.strength == Strength::weak) {
    if (!block.shared_reads.put_off(access, stamp)) visit(access, stamp);
    return;
  }
  for (const ReadLog::Read& read : block.shared_reads.make_way_for(access)) {
    PerLane<Address> addresses;
    for (int lane = 0; lane < warp_size; ++lane)
      addresses[lane] = read.region->base + read.positions[lane];
    visit({{.warp = read.warp},
           {.reads = true},
           read.region,
           read.lanes,
           0,
           read.width,
           read.pattern,
           addresses.data()},
          read.stamp);
  }
  visit(access, stamp);
}

void Races::find_early_accesses(BlockClock& clock, const Access& access) {
  for (const int lane : EachLane{access.lanes}) {
    if (clock.follows_earlier_grid(access.by.thread(lane))) continue;
    const std::size_t start = access.position(lane);
    const Line& line = shadow_of(*access.region).line_at(start);
    for (std::size_t position = start; position < start + access.width; position += 4) {
      const Stamp mine = Stamp{0, 0, 0, Strength::weak, access.kind.writes, 0}.plus(
          0, ((1U << std::min(access.width, 4U)) - 1) << position % 4);
      for (const Layer* layer : {&line.write, &line.others[0], &line.others[1]}) {
        const Stamp theirs = layer->at(position / 4 % words_per_line);
        if (theirs.time < earlier_grid_.start || theirs.time >= earlier_grid_.end ||
            !mine.conflicts_with(theirs) ||
            (theirs.is_atomic() && access.kind.strength != AccessKind::Strength::weak) ||
            !reporter_.is_first(Code::early_launch, access.by.site))
          continue;
        reporter_.report(
            diagnose({Problem::early_access,
                      {access.by.operation->whole(access.kind.deed()),
                       timeline_.owner(theirs.time).operation->whole(reports_.who(theirs).deed)},
                      {{*access.region, access.addresses[lane], access.width}}},
                     access.by.trace(), {reports_.trace_of(theirs)}));
      }
    }
  }
}

void Races::find_cas_loads(ResidentBlock& block, const Access& access, Strength strength) {
  auto& loads = block.loads[access.by.warp];
  if (strength == Strength::weak && !access.kind.writes) {
    loads[block.load_count[access.by.warp]++ % loads.size()] = {
        access.by.site, access.addresses[first_of(access.lanes)]};
  } else if (access.kind.update == Update::compare_and_swap) {
    for (const RecentLoad& load : loads) {
      for (const int lane : EachLane{access.lanes}) {
        // An update of part of a word swaps the whole word.
        if (load.address - access.addresses[lane] < access.width)
          reports_.mark_as_cas_load(load.site);
      }
    }
  }
}

void Races::synchronise(BlockClock& clock, const Access& access, Strength strength) {
  const AccessKind& kind = access.kind;
  if (kind.releases) clock.release(access.by.warp, access.lanes, kind.scope);
  if (releases_.latest() == 0) return;
  Signals& signals = access.region->space == Space::shared
                         ? blocks_[access.home()]->clock.shared_signals
                         : signals_;
  const Scope scope = strength == Strength::block_atomic ? Scope::block : Scope::device;
  for (const int lane : EachLane{access.lanes}) {
    Signal& signal = signals[access.addresses[lane] / 4];
    if (kind.reads) clock.observe(access.by.thread(lane), signal);
    const bool swaps = kind.update == Update::compare_and_swap || kind.update == Update::exchange;
    if (swaps && has(access.changed, lane))
      clock.note_swap(access.by.thread(lane), !holds_zero(access, lane));
    // Nobody can tell that an update which changes nothing has happened. It is only a poll.
    if (!kind.writes || (kind.update != Update::none && !has(access.changed, lane))) continue;
    if (!kind.reads) signal = {};
    clock.publish(access.by.thread(lane), signal, scope);
  }
  // NVIDIA's own reduction reads the other blocks' sums straight after it draws the last ticket.
  // To add 0 is no ticket, but a way to poll.
  if (kind.acquires || (kind.update == Update::count && access.changed != 0))
    clock.acquire(access.by.warp, access.lanes, kind.scope);
}

void Races::touch_range(const Region& region, Address start, std::size_t bytes, bool writes,
                        const Site* site) {
  if (timeline_.is_idle() || !region.holds(start, bytes)) return;
  const AccessKind kind{.reads = !writes, .writes = writes};
  const Stamp stamp{timeline_.now(), 0, 0, Strength::weak, writes, reports_.number_of(site)};
  Visit(timeline_, reports_, region, shadow_of(region), nullptr, kind, stamp)
      .by_one(region.position(start), bytes);
}

void Races::on_transfer(const Transfer& transfer) {
  const std::size_t bytes =
      extent_ == Extent::whole ? transfer.bytes : std::min(transfer.bytes, line_bytes);
  touch_range(*transfer.region, transfer.start, bytes, transfer.writes, nullptr);
}

void Races::on_host_access(const HostAccess& access) {
  if (!access.region->is_on_host() || extent_ == Extent::sample) return;
  if (!access.writes) latest_host_load_ = {access.site, access.address};
  touch_range(*access.region, access.address, access.bytes, access.writes, access.site);
}

void Races::on_host_swap(const HostSwap& swap) {
  if (swap.address == latest_host_load_.address) reports_.mark_as_cas_load(latest_host_load_.site);
}

void Races::on_fence(const Fence& fence) {
  BlockClock& clock = blocks_[fence.by.slot]->clock;
  if (fence.kind == Fence::Kind::async_proxy)
    return clock.fence_proxy(fence.by.warp, fence.lanes, /*only_for_reads=*/false);
  if (fence.kind == Fence::Kind::earlier_grid)
    return clock.wait_for_earlier_grid(fence.by.warp, fence.lanes);
  // Such kernels have a fence after mbarrier.init, which hands nothing to another block.
  if (fence.scope == Scope::device || !blocks_[fence.by.slot]->uses_async_proxy)
    reports_.note_handover();
  clock.acquire(fence.by.warp, fence.lanes, fence.scope);
  clock.release(fence.by.warp, fence.lanes, fence.scope);
}

void Races::on_barrier(const Barrier& barrier) {
  if (barrier.waiters.empty()) return;
  ResidentBlock& block = *blocks_[barrier.waiters[0].by.slot];
  block.clock.pass_barrier();
  block.shared_reads.clear(block.shared_bytes);
}

void Races::on_named_barrier(const NamedBarrier& event) {
  ResidentBlock& block = *blocks_[event.by.slot];
  if (block.is_in_cluster) lifetimes_.note_step(event);
  if (block.uses_async_proxy) async_proxy_.note_step(event);
  block.clock.use_named_barrier(event, blocks_[event.home()]->clock);
}

// Only __syncwarp and the matrix instructions order the lanes' own accesses. A shuffle does not.
void Races::on_warp_call(const WarpCall& call) {
  BlockClock& clock = blocks_[call.by.slot]->clock;
  clock.share_knowledge(call.by.warp, call.lanes);
  if (call.kind == WarpCall::Kind::sync || call.kind == WarpCall::Kind::matrix) {
    clock.synchronise_lanes(call);
  }
}

}  // namespace sim
