// Changes to how a launch's work is divided among blocks, and to how many of them are resident.
#include <fmt/format.h>

#include <algorithm>

#include "common/profiler/changes.hpp"
#include "common/support/figures.hpp"

namespace profile {
namespace {

using enum Change::Kind;

constexpr int usual_block_size = 256;
constexpr int fewest_registers = 32;

const Counts& slowest_line(const Proposals& all) { return all.worst(&Counts::warp_cycles); }

void add_blocks(Proposals& all) {
  const Workload& kernel = all.kernel;
  const double waves = kernel.waves(all.gpu);
  if (waves > 0.5) return;
  // A block cannot be divided further than its loops go.
  const BlockRun block = kernel.mean_block();
  const double factor = std::min(1 / waves, std::max({1.0, block.trips, block.cycles / 300}));
  divide_blocks(
      all.add(restructures, "not-split", "more-blocks", slowest_line(all),
              fmt::format("Share the work among more blocks: the card holds {} of these at once, "
                          "and {} {} work to do.",
                          sys::amount(all.gpu.multiprocessors * kernel.occupancy.blocks),
                          sys::amount(kernel.working_blocks),
                          kernel.working_blocks < 1.5 ? "has" : "have")),
      factor, 1 / factor);
}

void even_out(Proposals& all) {
  const BlockRun mean = all.kernel.mean_block();
  const double longest = std::ranges::max(all.kernel.runs, {}, &BlockRun::work).work / mean.work;
  if (longest < 1.5) return;
  all.add(restructures, "not-split", "even-blocks", slowest_line(all),
          fmt::format("Divide the longest blocks' work among several, or start those blocks "
                      "first: one has {} times the work of the average.",
                      sys::amount(longest)))
      .runs = {mean};
}

void enlarge_blocks(Proposals& all) {
  const int factor = usual_block_size / all.kernel.block_size;
  if (factor < 4 || all.kernel.waves(all.gpu) < 1) return;
  Workload larger = all.kernel;
  larger.block_size *= factor;
  larger.shared_bytes *= factor;
  larger.occupancy = larger.occupancy_with(all.gpu, larger.resources.registers);
  if (larger.occupancy.blocks == 0) return;
  divide_blocks(larger, 1.0 / factor, 1);
  all.add(removes_waste, "occupancy", "larger-blocks", slowest_line(all),
          fmt::format("Use larger blocks, such as {} threads: these have only {}.",
                      larger.block_size, all.kernel.block_size)) = larger;
}

// Neither may fall by more than half.
void raise_occupancy(Proposals& all) {
  const Workload& kernel = all.kernel;
  const std::string now = fmt::format("the occupancy is {:.0f}%", 100 * kernel.occupancy.share());
  int registers = kernel.resources.registers;
  Occupancy occupancy = kernel.occupancy;
  for (int fewer = registers / 8 * 8;
       fewer >= std::max(fewest_registers, kernel.resources.registers / 2); fewer -= 8) {
    const Occupancy then = kernel.occupancy_with(all.gpu, fewer);
    if (then.blocks > occupancy.blocks) registers = fewer, occupancy = then;
  }
  if (occupancy.blocks > kernel.occupancy.blocks && kernel.resources.spilled_bytes == 0) {
    all.add(restructures, "occupancy", "fewer-registers", slowest_line(all),
            fmt::format("Use at most {} registers per thread, instead of {}: {}, and would be "
                        "{:.0f}%. __launch_bounds__ can ask for that.",
                        registers, kernel.resources.registers, now, 100 * occupancy.share()))
        .occupancy = occupancy;
  }

  // Shared memory that a block never touches can all go.
  Workload lean = kernel;
  const double in_use = kernel.counts.ideal_shared_wavefronts * line_bytes / kernel.working_blocks;
  lean.shared_bytes = std::min(kernel.shared_bytes / 2, static_cast<std::size_t>(in_use));
  lean.occupancy = lean.occupancy_with(all.gpu, kernel.resources.registers);
  if (lean.occupancy.blocks <= kernel.occupancy.blocks) return;
  all.add(lean.shared_bytes < kernel.shared_bytes / 2 ? removes_waste : restructures, "occupancy",
          "less-shared-memory", slowest_line(all),
          fmt::format(
              "Use less than {} of shared memory per block: {}, and with {} it would be {:.0f}%.",
              sys::bytes(static_cast<double>(kernel.shared_bytes)), now,
              sys::bytes(static_cast<double>(lean.shared_bytes)), 100 * lean.occupancy.share())) =
      lean;
}

void wait_less(Proposals& all) {
  const Chain& chain = all.kernel.chain;
  if (chain.kind == Chain::Kind::none) return;
  const Counts& line = all.lines[chain.line];
  if (chain.kind == Chain::Kind::relay) {
    Chain& after = all.add(removes_waste, "several-passes", "look-back", line,
                           "Let each block publish its own total at once, and add up earlier "
                           "blocks' totals, so that it need not wait for the one before to finish.")
                       .chain;
    after.kind = Chain::Kind::look_back;
    after.lanes = 32;
    return;
  }
  if (chain.lanes < 2) {
    all.add(removes_waste, "several-passes", "look-back", line,
            "Look back with a whole warp, at 32 earlier blocks at once.")
        .chain.lanes = 32;
  }
  if (all.kernel.resources.registers > 64) return;
  Workload& after = all.add(restructures, "several-passes", "larger-tiles", line,
                            "Give each block a larger tile, so that fewer blocks must look back.");
  divide_blocks(after, 0.25, 1.5);
  after.chain.length /= 4;
}

}  // namespace

void propose_for_blocks(Proposals& proposals) {
  for (const auto propose : {add_blocks, even_out, enlarge_blocks, raise_occupancy, wait_less})
    propose(proposals);
}

}  // namespace profile
