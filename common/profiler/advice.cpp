#include "common/profiler/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/profiler/changes.hpp"
#include "common/support/figures.hpp"

namespace profile {
namespace {

constexpr double least_speed_up = 1.1;
constexpr double share_that_is_as_good = 0.8;

struct Gain {
  Change change;
  Advice advice;
};

// The largest first.
std::vector<Gain> gains_for(const DeviceSpec& gpu, const Workload& workload,
                            const std::vector<Counts>& lines) {
  Proposals proposals{gpu, workload, lines};
  propose_for_memory(proposals);
  propose_for_arithmetic(proposals);
  propose_for_blocks(proposals);
  std::ranges::stable_sort(proposals.changes, {}, &Change::kind);

  const double seconds = estimate(gpu, workload).seconds;
  std::vector<Gain> gains;
  double best_by_removing_waste = 0;
  for (const Change& change : proposals.changes) {
    const Estimate after = estimate(gpu, change.after);
    const double speed_up = seconds / after.seconds;
    if (speed_up < least_speed_up) continue;
    if (change.kind == Change::Kind::removes_waste)
      best_by_removing_waste = std::max(best_by_removing_waste, speed_up);
    if (change.kind == Change::Kind::hides &&
        best_by_removing_waste >= share_that_is_as_good * speed_up)
      continue;
    gains.push_back(
        {change, {change.topic, change.name, change.text, change.line, speed_up, after.limit}});
  }
  std::ranges::stable_sort(gains, std::greater(),
                           [](const Gain& gain) { return gain.advice.speed_up; });
  return gains;
}

}  // namespace

Workload& Proposals::add(Change::Kind kind, const char* topic, const char* name, const Counts& line,
                         std::string text) {
  const auto number = static_cast<std::size_t>(&line - lines.data());
  return changes.emplace_back(Change{kind, topic, name, std::move(text), number, kernel}).after;
}

void shorten_blocks(Workload& workload, double share_of_cycles, double share_of_trips) {
  for (BlockRun& run : workload.runs) run.cycles *= share_of_cycles, run.trips *= share_of_trips;
}

void drop_instructions(Workload& workload, double count) {
  Counts& counts = workload.counts;
  const double others = counts.instructions - counts.float_instructions;
  const double kept = others > 0 ? std::max(0.05, 1 - count / others) : 1;
  shorten_blocks(workload, 1 - (1 - kept) * others / counts.instructions, 1);
  counts.instructions -= (1 - kept) * others;
  counts.logic_instructions *= kept;
  counts.multiply_instructions *= kept;
}

void divide_blocks(Workload& workload, double factor, double share) {
  workload.blocks *= factor;
  workload.working_blocks *= factor;
  const double usual = workload.mean_block().work;
  for (BlockRun& run : workload.runs)  // a rare long block is still there after a merge
    run.count = std::max(run.count * factor, run.work > 4 * usual ? 1.0 : 0);
  shorten_blocks(workload, share, share);
}

std::vector<Advice> advise(const DeviceSpec& gpu, const Workload& workload,
                           const std::vector<Counts>& lines) {
  if (lines.empty() || workload.counts.instructions == 0) return {};
  const std::vector<Gain> gains = gains_for(gpu, workload, lines);
  std::vector<Advice> advice;
  advice.reserve(gains.size() + 1);
  for (const Gain& gain : gains) advice.push_back(gain.advice);
  if (gains.empty()) return {};

  // A waste may cost nothing until the first change has been made.
  for (auto& [change, later] : gains_for(gpu, gains[0].change.after, lines)) {
    if (change.kind != Change::Kind::removes_waste ||
        std::ranges::count(advice, later.change, &Advice::change) > 0)
      continue;
    later.text += " This helps only after the first change.";
    later.speed_up = std::min(later.speed_up, advice[0].speed_up);
    advice.push_back(later);
    break;
  }
  std::ranges::stable_sort(advice, std::greater(), &Advice::speed_up);
  return advice;
}

std::optional<Advice> advise_fusion(const DeviceSpec& gpu, const Workload& first,
                                    const Workload& second, double bytes) {
  Workload both = first;
  Counts& counts = both.counts.add(second.counts);
  if (counts.dram_bytes == 0) return std::nullopt;
  const double kept = std::max(0.0, 1 - 2 * bytes / counts.dram_bytes);
  for (double* traffic : {&counts.dram_bytes, &counts.dram_reads, &counts.dram_cost,
                          &counts.l2_cost, &counts.l2_reads, &counts.global_wavefronts})
    *traffic *= kept;
  const Estimate after = estimate(gpu, both);
  const double speed_up =
      (estimate(gpu, first).seconds + estimate(gpu, second).seconds) / after.seconds;
  if (speed_up < least_speed_up) return std::nullopt;
  return Advice{"not-fused",
                "fusion",
                fmt::format("Fuse this kernel with the next one, which reads back the {} that this "
                            "one writes. The gain is for the two together.",
                            sys::bytes(bytes)),
                0,
                speed_up,
                after.limit};
}

}  // namespace profile
