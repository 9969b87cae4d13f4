// What a warp's loads, stores and atomics cost.
#include "common/simulator/engine/block.hpp"
#include "common/simulator/include/bank_passes.hpp"
#include "common/simulator/plugins/probe/meter.hpp"

namespace profile {
namespace {

using namespace measured;

constexpr double shared_cycles = 25;
constexpr double l1_cycles = 35;
// Another block's shared memory. The rates are from tests/profile/gpu/microbenchmarks_clusters.cu.
constexpr double remote_cycles = 200;
constexpr double cycles_of_remote_sector = 2.04;
constexpr double cycles_of_remote_atomic_sector = 3.74;
constexpr double instructions_of_replay =
    6;  // that could issue while constant memory serves an address
constexpr std::uint64_t bytes_of_queue = 512;  // atomics on these addresses wait for each other

// Even if all lanes want the same bytes, these must reach their registers: 256 in a cycle.
double fewest_wavefronts(const sim::Access& access) {
  return std::max(1U, std::popcount(access.lanes) * access.width / 256);
}

}  // namespace

void Meter::on_access(const sim::Access& access) {
  const sim::Space space = access.region->space;
  if (access.kind.completes_async_copy || space == sim::Space::local || cost_->is_repeated) return;
  if (access.work != nullptr) return access_asynchronously(access);
  if (is_polling_) return;
  if (cost_->is_hoisted &&
      !warp_->hoisted_loads.insert(access.addresses[sim::first_of(access.lanes)]).second)
    return;
  sim::PerLane<sim::Address> room;
  const std::span addresses = access.sorted_addresses(room);
  const RequestShape shape(addresses, static_cast<int>(access.width));

  Counts counts;
  Cycles cycles = {};
  if (space == sim::Space::constant) {
    // One address is only an operand. Several are served one by one.
    const int different = shape.bytes / static_cast<int>(access.width);
    cycles += counts.instructions = counts.constant_replays =
        instructions_of_replay * (different - 1);
  } else if (space == sim::Space::shared) {
    cycles += access_shared(access, shape, counts);
  } else {
    cycles = access_global(access, addresses, shape, counts);
    if (handovers.follow(access, block_->ordinal, line_, warp_->clock.start_of_latest()[0]))
      running_->end_turn();
  }
  warp_->clock.await(*cost_, first_register_, cycles);
  // A warp on each scheduler wants the L1 cache at about the same time.
  warp_->clock.hold_up(static_cast<double>(std::min<std::size_t>(warps_in_block_, 4)) *
                       (counts.shared_wavefronts + counts.global_wavefronts));
  counts_in(*block_->tally, line_).add(counts, warp_->weight);
}

void Meter::access_local(int different_addresses) {
  warp_->clock.await(*cost_, first_register_, Cycles{} + l1_cycles + different_addresses * 1.0);
  Counts& counts = counts_in(*block_->tally, line_);
  counts.local_wavefronts += warp_->weight * different_addresses;
  if (cost_->role == Cost::Role::stores)
    counts.local_stores += warp_->weight * std::max(4, different_addresses);
}

// ptxas makes one 16-byte load out of those from neighbouring words, if it can see that they are.
bool Meter::joins_wide_load(const sim::Access& access) {
  if (access.width != word_bytes || cost_->statement->name() != "ld") return false;
  const sim::ptx::Operand& address = cost_->statement->operands[1];
  const std::uint64_t offset = address.value;
  for (const int lane : sim::EachLane{access.lanes}) {
    if ((access.addresses[lane] - offset) % 16 != 0) return false;
  }
  const std::uint64_t key = access.addresses[sim::first_of(access.lanes)] / 16 +
                            (std::uint64_t{address.parts[0].index} << 48);
  if (std::ranges::count(warp_->wide_loads, key) != 0) return true;
  warp_->wide_loads.push_back(key);
  return false;
}

double Meter::access_shared(const sim::Access& access, const RequestShape& shape, Counts& counts) {
  if (access.hops != 0) {
    const double each = cost_->role == Cost::Role::is_atomic ? cycles_of_remote_atomic_sector
                                                             : cycles_of_remote_sector;
    counts.shared_wavefronts = counts.ideal_shared_wavefronts = each * shape.sectors;
    return remote_cycles + counts.shared_wavefronts;
  }
  if (cost_->role == Cost::Role::is_atomic) {
    const double rivals = shape.most_on_one_address;
    // In a crowd, other warps make a lane's attempts fail too.
    counts.shared_atomic_wavefronts =
        cost_->is_aggregated || cost_->is_plain_increment ? shape.passes
        : cost_->is_retried
            ? cycles_of_shared_retry * shape.passes * rivals * std::max(1.0, rivals / 4)
            : shape.most_lanes_in_bank;
    return shared_cycles + 2 * counts.shared_atomic_wavefronts;
  }
  if (joins_wide_load(access)) {
    counts.instructions = -1;
    counts.shared_wavefronts = shape.passes == 1 ? 1.0 / 3 : 0;
    counts.ideal_shared_wavefronts =
        std::max(counts.shared_wavefronts, shape.words / double{banks});
    return shared_cycles + 2 * shape.passes;
  }
  const double fewest = fewest_wavefronts(access);
  const sim::hardware::BankPasses passes = sim::hardware::bank_passes(access);
  counts.shared_requests = 1;
  counts.shared_wavefronts = std::max<double>(fewest, passes.taken);
  counts.ideal_shared_wavefronts = std::max<double>(fewest, passes.ideal);
  keep_if_most_wasteful(access, counts.shared_wavefronts / counts.ideal_shared_wavefronts);
  return shared_cycles + 2 * counts.shared_wavefronts;
}

Cycles Meter::access_global(const sim::Access& access, std::span<const std::uint64_t> addresses,
                            const RequestShape& shape, Counts& counts) {
  const auto [sectors, lines] = block_->tally->cache.touch(
      access, addresses, {access.by.warp, warp_->position, line_, warp_->weight});
  counts.global_requests = 1;
  counts.sectors = shape.sectors;
  counts.ideal_sectors = shape.ideal_sectors();
  if (cost_->is_gather) {
    counts.gathered_sectors = counts.sectors;
    counts.ideal_gathered_sectors = counts.ideal_sectors;
  }
  counts.global_wavefronts = std::max<double>(fewest_wavefronts(access), shape.lines);
  // L2 looks a line up in the time of two sectors, and a write takes twice as long as a read.
  counts.l2_cost = std::max(sectors, 2 * lines) * (access.kind.writes ? 2 : 1);
  if (cost_->role == Cost::Role::is_atomic) queue_atomics(access, addresses, counts);
  keep_if_most_wasteful(access, counts.sectors / counts.ideal_sectors);
  block_->tally->has_written = block_->tally->has_written || access.kind.writes;

  const bool is_plain = access.kind.strength == sim::AccessKind::Strength::weak;
  if (!access.kind.writes) {
    counts.global_loads = 1;
    counts.l2_reads = sectors;
    if (is_plain && sectors > 0)
      block_->tally->l2_cost_of_reads[{access.region, line_}] += warp_->weight * counts.l2_cost;
  }
  const bool is_dense = shape.bytes == static_cast<int>(addresses.size() * access.width) &&
                        addresses.size() >= 16 && shape.sectors <= 1.5 * shape.ideal_sectors();
  if (is_plain && is_dense && !access.kind.is_fragment)
    counts.narrow_requests = 1 - access.width / 16.0;

  // What blocks tell each other stays in L2.
  return (sectors == 0 ? Cycles{l1_cycles, l1_cycles}
                       : Cycles{l2_cycles, is_plain ? dram_cycles : l2_cycles}) +
         2.0 * shape.lines;
}

void Meter::queue_atomics(const sim::Access& access, std::span<const std::uint64_t> addresses,
                          Counts& counts) {
  if (cost_->is_aggregated) addresses = addresses.first(1);
  counts.global_atomics = static_cast<double>(addresses.size());
  counts.atomic_requests = 1;
  for (auto first = addresses.begin(); first != addresses.end();) {
    const auto end =
        std::lower_bound(first, addresses.end(), (*first / line_bytes + 1) * line_bytes);
    const RequestShape line({first, end}, static_cast<int>(access.width));
    const double cycles = std::max(cycles_of_atomic_on_one_address * line.most_on_one_address,
                                   cycles_of_atomic_on_one_sector * line.sectors);
    counts.atomic_cycles += cycles;
    const double different = static_cast<double>(line.bytes) / access.width;
    counts.atomic_addresses += different;
    counts.atomic_l2_cost +=
        std::max(cost_of_scattered_atomic, cost_of_coalesced_atomic * different) +
        cost_of_repeated_atomic * (static_cast<double>(end - first) - different);
    block_->tally->atomic_cycles[*first / bytes_of_queue] += warp_->weight * cycles;
    first = end;
  }
  counts.l2_cost = counts.atomic_l2_cost;
}

void Meter::keep_if_most_wasteful(const sim::Access& access, double waste) {
  waste += 1e-3 * std::popcount(access.lanes);  // of equals, the fullest makes the best picture
  if (waste <= wastes_[line_]) return;
  wastes_[line_] = waste;
  std::uint64_t lowest = UINT64_MAX;
  for (const int lane : sim::EachLane{access.lanes})
    lowest = std::min(lowest, access.addresses[lane] / line_bytes * line_bytes);
  Request& request = lines_[line_].request;
  request = {access.region->space == sim::Space::shared, static_cast<int>(access.width)};
  request.offsets.assign(sim::warp_size, Request::idle);
  for (const int lane : sim::EachLane{access.lanes})
    request.offsets[lane] = static_cast<std::int64_t>(access.addresses[lane] - lowest);
}

}  // namespace profile
