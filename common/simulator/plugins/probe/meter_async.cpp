// When bulk copies and products end, and how long warps wait for them and for each other.
#include "common/simulator/plugins/probe/meter.hpp"

namespace profile {
namespace {

using WorkKind = sim::AsyncWork::Kind;

constexpr double bytes_of_pack = 16;
constexpr double cycles_to_start_copy = 200;
constexpr double copied_bytes_per_cycle = 64;  // between L2 and one multiprocessor
constexpr double cycles_to_drain_product = 60;
constexpr double cycles_of_mbarrier = 25;

}  // namespace

void Meter::on_async_start(const sim::AsyncWork& work) {
  if (work.kind == WorkKind::product) return void(product_ = work);
  const Cycles start = later_of(warp_->clock.now(), block_->copier_is_free);
  in_flight_[work.id] = {start, start};
  if (!work.is_repeat) block_->copier_is_free = start;
}

// Each warp of a warpgroup has its own tensor core.
void Meter::multiply() {
  Cycles& is_free = block_->tensor_core_is_free[product_.by.warp % 4];
  const Cycles start = later_of(warp_->clock.now(), is_free);
  const Architecture& rates = gpu_.architecture;
  is_free = start + cost_->counts.tensor_cost / 2 * sim::warp_size * 4 /
                        (rates.tensor_rate * share_for_wgmma);
  in_flight_[product_.id] = {start, is_free + cycles_to_drain_product};
}

void Meter::access_asynchronously(const sim::Access& access) {
  const sim::AsyncWork& work = *access.work;
  const double bytes = std::popcount(access.lanes) * static_cast<double>(access.width);
  Counts counts;
  if (access.region->space == sim::Space::shared) {
    // The four warps of a product share what they read.
    counts.shared_wavefronts = counts.ideal_shared_wavefronts =
        bytes / line_bytes / (work.kind == WorkKind::product ? 4 : 1);
    if (work.kind != WorkKind::product) {
      if (!work.is_repeat) block_->copier_is_free += bytes / copied_bytes_per_cycle;
      const Cycles trip = work.kind == WorkKind::bulk_load
                              ? Cycles{measured::l2_cycles, measured::dram_cycles}
                              : Cycles{};
      in_flight_[work.id].second = block_->copier_is_free + cycles_to_start_copy + trip;
    }
  } else if (!work.is_repeat) {
    sim::PerLane<sim::Address> room;
    sim::Access past_l1 = access;
    past_l1.kind.bypasses_l1 = true;
    const auto [sectors, lines] = block_->tally->cache.touch(
        past_l1, access.sorted_addresses(room), {access.by.warp, warp_->position, line_, 1});
    // The simulator goes over the same packs once for each element of a reduction. A card does not.
    const double share = access.width / bytes_of_pack;
    counts.sectors = counts.ideal_sectors = share * sectors;
    counts.l2_cost = share * std::max(sectors, 2 * lines) * (access.kind.writes ? 2 : 1);
    block_->tally->has_written = block_->tally->has_written || access.kind.writes;
    if (!access.kind.writes) {
      counts.l2_reads = counts.sectors;
      block_->tally->l2_cost_of_reads[{access.region, line_}] += counts.l2_cost;
    }
  }
  counts_in(*block_->tally, line_).add(counts);
}

void Meter::on_async_end(const sim::AsyncEnd& end) {
  const auto [start, finish] = in_flight_.extract(end.work.id).mapped();
  ResidentBlock& block = blocks_[end.by.slot];
  if (blocks_[end.work.by.slot].ordinal == 0 && block.ordinal == 0)
    history_.add_work(end.work, start[0], finish[0]);
  if (end.lanes != 0) return wait(end.by, finish);
  Cycles& arrived = block.barriers[end.work.barrier].arrived;
  arrived = later_of(arrived, finish);
}

void Meter::on_named_barrier(const sim::NamedBarrier& event) {
  if (!follows_named_barriers_) return;
  auto& [arrived, completed] = blocks_[event.home()].barriers[event.barrier];
  if (event.step == sim::NamedBarrier::Step::complete_phase) {
    completed = arrived;
  } else if (event.step == sim::NamedBarrier::Step::arrive) {
    arrived = later_of(arrived, blocks_[event.by.slot].warps[event.by.warp].clock.now());
  } else {
    const bool is_of_cluster = event.barrier == sim::NamedBarrier::of_cluster;
    wait(event.by, completed + (is_of_cluster ? measured::l2_cycles : cycles_of_mbarrier));
  }
}

void Meter::wait(const sim::Actor& who, Cycles until) {
  ResidentBlock& block = blocks_[who.slot];
  WarpState& warp = block.warps[who.warp];
  const double before = warp.clock.now()[0];
  warp.clock.wait_until(until);
  if (block.ordinal == 0) history_.add_wait(who.warp, warp.line, before, warp.clock.now()[0]);
}

}  // namespace profile
