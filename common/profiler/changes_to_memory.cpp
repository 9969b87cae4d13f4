// Changes to how a kernel loads, stores and makes atomics.
#include <fmt/format.h>

#include <algorithm>

#include "common/profiler/changes.hpp"
#include "common/support/figures.hpp"

namespace profile {
namespace {

using enum Change::Kind;

// Each access also needs an address, and a share of its loop.
constexpr double instructions_of_access = 2.5;

void coalesce(Proposals& all) {
  // No order of lanes helps an access through an array of indices.
  const auto fewest = [](const Counts& c) {
    return c.ideal_sectors - c.ideal_gathered_sectors + c.gathered_sectors;
  };
  const Counts& line = all.worst([&](const Counts& c) { return c.sectors - fewest(c); });
  if (line.sectors <= 1.5 * fewest(line)) return;
  Workload& after = all.add(removes_waste, "uncoalesced", "coalescing", line,
                            fmt::format("Let neighbouring lanes access neighbouring elements: a "
                                        "request here touches {} sectors, but {} would be enough.",
                                        sys::amount(line.sectors / line.global_requests),
                                        sys::amount(fewest(line) / line.global_requests)));
  Counts& counts = after.counts;
  const double scattered = counts.gathered_sectors - counts.ideal_gathered_sectors;
  counts.global_wavefronts =
      std::min(counts.global_wavefronts,
               std::max(counts.global_requests, counts.ideal_sectors / 4) + scattered);
  counts.l2_cost = std::min(counts.l2_cost, 1.5 * fewest(counts) + counts.atomic_l2_cost);
  counts.dram_bytes = counts.dram_cost =
      std::min(counts.dram_bytes, (fewest(counts) + scattered) * sector_bytes);
  shorten_blocks(after, 1 - 0.5 * (1 - fewest(counts) / counts.sectors), 1);
}

void widen(Proposals& all) {
  const Counts& total = all.kernel.counts;
  if (total.narrow_requests < 0.3 * total.global_requests || total.global_requests == 0) return;
  const Counts& line = all.worst(&Counts::narrow_requests);
  const double width = line.ideal_sectors * sector_bytes / line.global_requests / 32;
  Workload& after = all.add(
      width < 3 ? removes_waste : hides, "narrow-access", "wide-loads", line,
      fmt::format(
          "Move 16 bytes per lane in one access, such as a float4 or a uint4: this line moves {}.",
          sys::amount(width)));
  const double kept = 1 - total.narrow_requests / total.global_requests;
  double saved = 0;
  for (const Counts& each : all.lines) {
    if (each.narrow_requests == 0) continue;
    const double share = each.narrow_requests / each.global_requests;
    saved += std::max(
        instructions_of_access * each.narrow_requests,
        share * std::min(each.instructions - each.float_instructions, 16 * each.global_requests));
    // What goes straight into a shared tile gets there in fewer stores.
    after.counts.shared_wavefronts -=
        share * std::max(0.0, std::min(each.shared_wavefronts, each.global_requests) -
                                  each.ideal_sectors / 4);
  }
  drop_instructions(after, saved);
  Counts& counts = after.counts;
  counts.global_wavefronts =
      std::max(total.global_wavefronts - total.narrow_requests, total.sectors / 4);
  counts.l2_cost = std::min(counts.l2_cost, 1.5 * total.sectors + counts.atomic_l2_cost);

  // A thread with few accesses takes over other threads' work, so the grid shrinks.
  const double warps = after.working_blocks * after.occupancy.warps_in_block;
  if (total.global_requests / warps * kept < 2) return divide_blocks(after, kept, 1);
  const double loads_left = kept * total.global_loads / warps;
  const double trips = after.mean_block().trips;
  if (trips > 0) shorten_blocks(after, 1, std::clamp(loads_left / trips, kept, 1.0) / 2 + kept / 2);
}

void load_ahead(Proposals& all) {
  const Workload& kernel = all.kernel;
  const double trips = kernel.mean_block().trips;
  const double loads =
      kernel.counts.global_loads / kernel.working_blocks / kernel.occupancy.warps_in_block;
  if (trips < 4 || loads > 3 * trips) return;
  // Each load in flight needs its registers.
  const Occupancy occupancy = kernel.occupancy_with(all.gpu, kernel.resources.registers + 8);
  if (occupancy.blocks == 0 || kernel.resources.registers > 240) return;
  Workload& after = all.add(
      hides, "occupancy", "loads-in-flight", all.worst([](const Counts& c) {
        return c.global_loads > 0 ? c.warp_cycles + c.l2_reads : 0;
      }),
      fmt::format("Start several loads before using the first, unless each needs the one before: a "
                  "warp waits for memory {} times in turn.",
                  sys::amount(trips)));
  after.occupancy = occupancy;
  shorten_blocks(after, 1, std::max(1 / trips, loads / trips / 8));
}

void pad(Proposals& all) {
  const Counts& line =
      all.worst([](const Counts& c) { return c.shared_wavefronts - c.ideal_shared_wavefronts; });
  if (line.shared_wavefronts <= 1.2 * line.ideal_shared_wavefronts) return;
  Counts& after =
      all.add(removes_waste, "bank-conflict", "padding", line,
              fmt::format("Remove the bank conflicts, by padding or by another order of lanes: "
                          "this line takes {} times the passes that it needs.",
                          sys::amount(line.shared_wavefronts / line.ideal_shared_wavefronts)))
          .counts;
  after.shared_wavefronts = after.ideal_shared_wavefronts;
}

void leave_constant_memory(Proposals& all) {
  const double replays = all.kernel.counts.constant_replays;
  if (replays == 0) return;
  drop_instructions(
      all.add(removes_waste, "constant-replays", "shared-table",
              all.worst(&Counts::constant_replays),
              "Copy this table into shared memory: constant memory serves one address at a time, "
              "and these lanes ask for different ones."),
      replays);
}

void leave_local_memory(Proposals& all) {
  const Resources& resources = all.kernel.resources;
  if (resources.stack_bytes == 0) return;
  const bool spills = resources.spilled_bytes > 0;
  Workload& after = all.add(
      removes_waste, "local-memory", "registers",
      all.worst(spills ? &Counts::warp_cycles : &Counts::local_wavefronts),
      spills ? "Keep fewer values live at once: registers are being spilled to local memory."
             : "Index a thread's own array only with constants, so that it can stay in registers.");
  after.resources.stack_bytes = after.resources.spilled_bytes = 0;
}

void combine_atomics(Proposals& all) {
  if (all.kernel.counts.atomic_requests > 0) {
    const Counts& line = all.worst(&Counts::atomic_cycles);
    const bool has_many_targets = line.atomic_addresses > 4 * line.atomic_requests;
    const bool fits_in_block = all.kernel.busiest_address_cycles > line.atomic_cycles / 128;
    if (!has_many_targets || fits_in_block) {
      Workload& after = all.add(
          removes_waste, "too-many-atomics", has_many_targets ? "private-bins" : "fewer-atomics",
          line,
          has_many_targets
              ? "Give each block its own bins in shared memory, and add them to the result at its "
                "end."
              : "Make fewer atomics on one address: add up in each thread, warp and block first, "
                "and launch only enough blocks to fill the card.");
      after.busiest_address_cycles /= 256;
      after.counts.l2_cost -= 0.95 * line.atomic_l2_cost;
    }
  }
  if (all.kernel.counts.shared_atomic_wavefronts == 0) return;
  all.add(removes_waste, "too-many-atomics", "fewer-atomics",
          all.worst(&Counts::shared_atomic_wavefronts),
          "Make fewer atomics in shared memory, or give lanes different addresses. Those on floats "
          "are the slowest.")
      .counts.shared_atomic_wavefronts /= 4;
}

void tile_in_shared_memory(Proposals& all) {
  const Workload& kernel = all.kernel;
  const Counts& total = kernel.counts;
  const double loads_of_each =
      (total.ideal_sectors - total.ideal_gathered_sectors) * sector_bytes / kernel.distinct_bytes;
  if (total.global_loads == 0 || loads_of_each < 3) return;
  const Counts& line = all.worst(&Counts::global_loads);
  if (total.shared_requests > total.global_loads) {
    Workload larger = kernel;
    larger.shared_bytes *= 2;
    larger.occupancy = larger.occupancy_with(all.gpu, kernel.resources.registers * 3 / 2);
    if (larger.occupancy.blocks == 0 || kernel.resources.registers > 160) return;
    larger.counts.global_wavefronts /= 2;
    larger.counts.l2_cost /= 2;
    shorten_blocks(larger, 1, 0.5);
    all.add(restructures, "no-reuse", "larger-tiles", line,
            fmt::format("Give each block a larger tile: each value is now loaded {} times.",
                        sys::amount(loads_of_each))) = larger;
    return;
  }
  Workload& after = all.add(
      restructures, "no-reuse", "shared-tile", line,
      fmt::format(
          "Load each value once per block, into a shared tile: each is now loaded {} times.",
          sys::amount(loads_of_each)));
  const double kept = std::max(1.0 / 8, 1 / loads_of_each);
  after.counts.global_wavefronts *= kept;
  after.counts.l2_cost *= kept;
  after.counts.shared_wavefronts += 0.5 * total.global_loads;
  drop_instructions(after, (1 - kept) * total.global_loads * (instructions_of_access - 1));
  shorten_blocks(after, 1, kept);
}

void tile_in_registers(Proposals& all) {
  const Counts& total = all.kernel.counts;
  // Each accumulator and operand of a tile is another register.
  const Occupancy occupancy =
      all.kernel.occupancy_with(all.gpu, all.kernel.resources.registers + 24);
  if (total.shared_requests < 4 * total.global_requests ||
      total.shared_wavefronts <= total.shuffles ||
      total.idle_instructions > 0.2 * total.instructions || all.kernel.resources.registers > 160 ||
      occupancy.blocks == 0)
    return;
  Workload& after = all.add(restructures, "no-register-tile", "register-tile",
                            all.worst(&Counts::shared_requests),
                            "Let each thread compute several results, so that a value from shared "
                            "memory is used more often once it is in a register.");
  after.occupancy = occupancy;
  after.counts.shared_wavefronts -= 0.7 * total.ideal_shared_wavefronts;
  drop_instructions(after, 0.7 * total.shared_requests);
  shorten_blocks(after, 0.5, 0.5);
}

}  // namespace

void propose_for_memory(Proposals& proposals) {
  for (const auto propose :
       {coalesce, widen, load_ahead, pad, leave_constant_memory, leave_local_memory,
        combine_atomics, tile_in_shared_memory, tile_in_registers})
    propose(proposals);
}

}  // namespace profile
