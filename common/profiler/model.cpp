#include "common/profiler/model.hpp"

#include <algorithm>
#include <cmath>

#include "common/profiler/finishing.hpp"

namespace profile {
namespace {

constexpr double lanes = 32;
constexpr double issue_rate = 128;  // lanes in a cycle, as in an Architecture
constexpr double share_of_rates_reached = 0.92;
constexpr double logic_rate = 64;
constexpr double special_rate = 16;
// Between a block's last instruction and the first of the block that takes its place.
constexpr double cycles_between_blocks = 450;
// A block that looks back must wait for the slowest of the blocks that started just before it.
// The longer DRAM's queues are, the further apart their loads end.
constexpr double cycles_to_await_others = 3500;
constexpr double share_of_queue_awaited = 0.65;
constexpr double cycles_to_look_back = 600;  // one step, on a busy card
// Warps always wait. That is named as the limit only if no unit is busy for this share of the time.
constexpr double share_of_busy_unit = 0.45;

double shared_cycles(const Counts& counts) {
  return counts.shared_wavefronts + counts.shared_atomic_wavefronts + counts.shuffles;
}

// Local memory is cached like any other, and all the resident threads' frames compete for room.
Counts with_local_memory(const DeviceSpec& gpu, const Workload& workload) {
  Counts counts = workload.counts;
  const Resources& resources = workload.resources;
  if (resources.stack_bytes == 0)
    counts.local_wavefronts = counts.local_stores = 0;  // ptxas has found registers
  counts.l2_cost += 2 * counts.local_stores;            // L1 passes every store on
  counts.local_wavefronts += counts.instructions * std::min(0.5, resources.spilled_bytes / 4000.0);
  const double threads =
      lanes * workload.occupancy.warps_in_block *
      std::min<double>(workload.working_blocks, workload.occupancy.blocks * gpu.multiprocessors);
  const double bytes = threads * resources.stack_bytes;
  const auto misses = [&](double capacity) {
    return bytes > capacity ? counts.local_wavefronts * (1 - capacity / bytes) : 0;
  };
  counts.l2_cost += 4 * misses(gpu.architecture.l1_bytes * gpu.multiprocessors);
  counts.dram_cost += line_bytes * misses(gpu.useful_l2_bytes());
  return counts;
}

struct Bound {
  Limit limit;
  double seconds;
};

Bound largest(std::initializer_list<Bound> bounds) {
  return std::ranges::max(bounds, {}, &Bound::seconds);
}

// How long each block waits for earlier ones, if the launch takes `cycles`, and would take
// `of_card` if memory were its only limit.
double wait_in_chain(const Chain& chain, double blocks, double places, double cycles,
                     double of_card) {
  const double hop = chain.hop_cycles + measured::cycles_to_publish;
  if (chain.kind == Chain::Kind::relay) {
    const double resident = places / chain.parallel;
    return hop * (chain.length <= resident ? chain.length / 2
                                           : resident * (1 - resident / chain.length / 2));
  }
  if (chain.kind == Chain::Kind::none) return 0;
  // The blocks that have started during one hop cannot have their running totals yet.
  const double behind = std::min(chain.length / 2, hop * blocks / cycles / chain.parallel);
  return cycles_to_await_others +
         share_of_queue_awaited * of_card * std::min({1.0, chain.length / 256, blocks / places}) *
             places / blocks +
         cycles_to_look_back * behind / chain.lanes;
}

struct Timing {
  double cycles;
  double cycles_if_even;
  double alone;    // the sum over a place's blocks of what each takes with the card to itself
  double waiting;  // the part of that in which they wait for earlier blocks
};

// The last two arguments are the cycles that all the blocks need.
Timing timing_of(const DeviceSpec& gpu, const Workload& workload, double of_multiprocessors,
                 double of_card) {
  const Counts& counts = workload.counts;
  const BlockRun mean = workload.mean_block();
  const int places = static_cast<int>(std::clamp<double>(
      std::round(workload.blocks), 1, gpu.multiprocessors * workload.occupancy.blocks));
  // A warp that waits for several sectors waits for the slowest.
  const double misses = std::min(1.0, 2 * counts.dram_reads / sector_bytes / (counts.l2_reads + 1));
  const double trip = std::lerp(measured::l2_cycles, measured::dram_cycles, misses);
  const double to_start = measured::cycles_to_start_block * places / gpu.multiprocessors *
                          std::max(0.0, workload.blocks - places) / mean.count;

  const auto demands_with = [&](double wait) {
    std::vector<Demand> demands;
    demands.reserve(workload.runs.size());
    for (const BlockRun& run : workload.runs) {
      const double share = mean.work > 0 ? run.work / mean.work / mean.count : 0;
      demands.push_back(
          {run.count,
           std::max(to_start, run.cycles + run.trips * trip + wait + cycles_between_blocks),
           share * of_multiprocessors, share * of_card});
    }
    return demands;
  };
  // The wait and the length of the launch depend on each other.
  double wait = 0;
  for (int round = 0; round < 8 && workload.chain.kind != Chain::Kind::none; ++round) {
    const double cycles = cycles_if_even(demands_with(wait), gpu.multiprocessors, places);
    wait = std::lerp(wait, wait_in_chain(workload.chain, mean.count, places, cycles, of_card),
                     round == 0 ? 1 : 0.5);
  }
  const std::vector<Demand> demands = demands_with(wait);
  const double waves = std::max(1.0, mean.count / places);
  const Chain& chain = workload.chain;
  const double of_relay = chain.kind == Chain::Kind::relay
                              ? chain.length * (chain.hop_cycles + measured::cycles_to_publish)
                              : 0;
  return {std::max(of_relay, cycles_to_finish(demands, gpu.multiprocessors, places)),
          std::max(of_relay, cycles_if_even(demands, gpu.multiprocessors, places)),
          waves * (mean.cycles + mean.trips * trip + wait + cycles_between_blocks), waves * wait};
}

}  // namespace

BlockRun Workload::mean_block() const {
  BlockRun sum;
  for (const auto& [count, work, cycles, trips] : runs) {
    sum = {sum.count + count, sum.work + count * work, sum.cycles + count * cycles,
           sum.trips + count * trips};
  }
  return {sum.count, sum.work / sum.count, sum.cycles / sum.count, sum.trips / sum.count};
}

double load_on(Limit limit, const DeviceSpec& gpu, const Counts& counts) {
  const Architecture& each = gpu.architecture;
  switch (limit) {
    case Limit::dram:
      return counts.dram_cost;
    case Limit::l2:
      return counts.l2_cost;
    case Limit::l1:
    case Limit::shared_memory:
      return counts.global_wavefronts + counts.local_wavefronts + shared_cycles(counts);
    case Limit::instructions:
      return lanes / share_of_rates_reached *
             std::max({counts.instructions / issue_rate,
                       counts.float_instructions / each.float_rate,
                       counts.logic_instructions / logic_rate,
                       counts.multiply_instructions / logic_rate});
    case Limit::doubles:
      return lanes * counts.double_instructions / each.double_rate;
    case Limit::special_functions:
      return lanes * counts.special_instructions / special_rate;
    case Limit::tensor_cores:
      return ((counts.tensor_cost - counts.warpgroup_cost) / each.share_for_mma +
              counts.warpgroup_cost / share_for_wgmma) /
             2 / each.tensor_rate;
    case Limit::one_address:
      return counts.atomic_cycles;
    default:
      return counts.warp_cycles;
  }
}

Estimate estimate(const DeviceSpec& gpu, const Workload& workload) {
  const Counts counts = with_local_memory(gpu, workload);
  const double blocks = std::max(1.0, workload.working_blocks);
  // The multiprocessor that gets the most blocks is the last to finish.
  const double busiest_share = std::ceil(blocks / gpu.multiprocessors) / blocks;
  const auto on_multiprocessor = [&](Limit limit) {
    return Bound{limit, load_on(limit, gpu, counts) * busiest_share / gpu.hertz};
  };
  const bool is_mostly_shared = 2 * shared_cycles(counts) > load_on(Limit::l1, gpu, counts);
  const double waves = workload.waves(gpu);

  const Bound dram{Limit::dram, counts.dram_cost / gpu.dram_bytes_per_second()};
  const Bound l2{Limit::l2, counts.l2_cost / gpu.l2_sectors_per_second()};
  const Bound l1 = on_multiprocessor(is_mostly_shared ? Limit::shared_memory : Limit::l1);
  const Bound compute = largest(
      {on_multiprocessor(Limit::instructions), on_multiprocessor(Limit::doubles),
       on_multiprocessor(Limit::special_functions), on_multiprocessor(Limit::tensor_cores)});
  const Bound atomics{Limit::one_address, workload.busiest_address_cycles / gpu.hertz};
  const double in_use = 1 / (busiest_share * gpu.multiprocessors);
  const Timing timing = timing_of(
      gpu, workload, soft_maximum({l1.seconds, compute.seconds}) * gpu.hertz / busiest_share,
      soft_maximum({largest({dram, l2}).seconds, atomics.seconds}) * gpu.hertz);
  const double seconds = workload.launch_seconds + timing.cycles / gpu.hertz;
  const Bound latency{2 * timing.waiting > timing.alone ? Limit::waiting_blocks : Limit::latency,
                      timing.alone / gpu.hertz};
  const Bound starts{Limit::block_starts, (workload.blocks - 1) * measured::cycles_to_start_block /
                                              gpu.multiprocessors / gpu.hertz};

  Limit limit = largest({dram,
                         l2,
                         l1,
                         compute,
                         atomics,
                         latency,
                         starts,
                         {Limit::launch, workload.launch_seconds}})
                    .limit;
  const Bound busiest = largest(
      {dram, l2, {l1.limit, in_use * l1.seconds}, {compute.limit, in_use * compute.seconds}});
  if (limit == Limit::latency && busiest.seconds >= share_of_busy_unit * seconds)
    limit = busiest.limit;
  const bool leaves_half_idle = 2 * blocks <= gpu.multiprocessors;
  if ((limit == Limit::latency && waves <= 0.5) ||
      (leaves_half_idle && (limit == l1.limit || limit == compute.limit)))
    limit = Limit::few_blocks;
  if (limit != Limit::launch && timing.cycles > 1.5 * timing.cycles_if_even)
    limit = Limit::uneven_blocks;
  return {seconds,
          limit,
          counts.dram_bytes / gpu.peak_bytes_per_second / seconds,
          l2.seconds / seconds,
          in_use * l1.seconds / seconds,
          in_use * compute.seconds / seconds,
          counts.tensor_cost / peaks_of(gpu).tensor / seconds};
}

Peaks peaks_of(const DeviceSpec& gpu) {
  const double scale = 2 * gpu.multiprocessors * gpu.hertz;
  return {scale * gpu.architecture.float_rate, scale * gpu.architecture.double_rate,
          scale * gpu.architecture.tensor_rate};
}

double least_seconds(const DeviceSpec& gpu, double bytes, double operations) {
  return measured::launch_seconds +
         std::max(bytes > gpu.useful_l2_bytes() ? bytes / gpu.dram_bytes_per_second() : 0,
                  2 * operations / peaks_of(gpu).floats);
}

}  // namespace profile
