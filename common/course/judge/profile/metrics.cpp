#include "common/course/judge/profile/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/support/figures.hpp"

namespace tool {
namespace {

std::string sides(const std::array<std::uint64_t, 3>& shape) {
  return shape[2] > 1   ? fmt::format("({}, {}, {})", shape[0], shape[1], shape[2])
         : shape[1] > 1 ? fmt::format("({}, {})", shape[0], shape[1])
                        : std::to_string(shape[0]);
}

bool are_alike(const ProfiledLaunch& a, const ProfiledLaunch& b) {
  if (a.operation.symbol != b.operation.symbol ||
      spelling_of(a.operation) != spelling_of(b.operation) || !a.analysis != !b.analysis)
    return false;
  if (a.earlier && b.earlier &&
      std::abs(a.earlier->seconds - b.earlier->seconds) > 0.05 * a.earlier->seconds)
    return false;
  return !a.analysis ||
         std::abs(a.analysis->estimate.seconds / b.analysis->estimate.seconds - 1) < 0.05;
}

}  // namespace

std::vector<Metric> metrics_of(const profile::DeviceSpec& gpu, const ProfiledLaunch& launch) {
  const profile::Workload& workload = launch.analysis->workload;
  const profile::Estimate& estimate = launch.analysis->estimate;
  const profile::Counts& counts = workload.counts;
  std::vector<Metric> metrics;
  const auto add_as = [&](const char* name, double value, const auto& spell,
                          const std::string& after) {
    const bool has_earlier = launch.earlier && launch.earlier->metrics.contains(name);
    metrics.push_back({name, value, spell(value) + after,
                       has_earlier ? spell(launch.earlier->metrics.at(name)) : ""});
  };
  const auto add = [&](const char* name, double value, const std::string& after = "") {
    add_as(name, value, sys::amount, after);
  };
  const auto add_share = [&](const char* name, double share, const std::string& after = "") {
    add_as(name, 100 * share, [](double value) { return fmt::format("{:.0f}%", value); }, after);
  };

  add_share("DRAM Throughput", estimate.dram, " of the peak; " + sys::bytes(counts.dram_bytes));
  add_share("L2 Cache Throughput", estimate.l2);
  add_share("L1/TEX Cache Throughput", estimate.l1);
  add_share("Compute (SM) Throughput", estimate.compute);
  if (const double operations =
          counts.float_operations + counts.double_operations + counts.tensor_operations;
      operations > 0) {
    add("TFLOP/s", operations / estimate.seconds / 1e12,
        counts.tensor_operations > 0 ? fmt::format(", {:.0f}% of them on the tensor cores",
                                                   100 * counts.tensor_operations / operations)
                                     : "");
  }
  if (counts.tensor_operations > 0)
    add_share("Tensor Core Utilization", estimate.tensor_cores, " of the peak");
  if (counts.global_requests > 0) {
    add("Sectors/Req", counts.sectors / counts.global_requests,
        fmt::format(", ideally {}; {} sectors",
                    sys::amount(counts.ideal_sectors / counts.global_requests),
                    sys::amount(counts.sectors)));
  }
  if (counts.shared_requests > 0) {
    add("Shared Bank Conflicts",
        std::max(0.0, counts.shared_wavefronts - counts.ideal_shared_wavefronts),
        fmt::format(", in {} wavefronts", sys::amount(counts.shared_wavefronts)));
  }
  if (counts.global_atomics > 0) {
    add("Global Atomics", std::round(counts.global_atomics),
        fmt::format("; those on one address take {}",
                    sys::duration(workload.busiest_address_cycles / gpu.hertz)));
  }
  add("Executed Instructions", std::round(counts.instructions));
  add("Avg. Active Threads Per Warp",
      32 * (1 - counts.idle_instructions / std::max(1.0, counts.instructions)), " of 32");
  add("Registers Per Thread", workload.resources.registers);
  add("Local Memory Per Thread", workload.resources.stack_bytes,
      fmt::format(" bytes, with {} of spills", workload.resources.spilled_bytes));
  add("Shared Memory Per Block",
      static_cast<double>(workload.resources.shared_bytes + launch.operation.dynamic_shared_bytes),
      " bytes");
  add_share("Theoretical Occupancy", workload.occupancy.share(),
            fmt::format(", limited by {}", workload.occupancy.limited_by));
  add("Waves Per SM", workload.blocks / (gpu.multiprocessors * workload.occupancy.blocks));
  return metrics;
}

std::string spelling_of(const profile::OperationRecord& launch) {
  return fmt::format("{}<<<{}, {}>>>", launch.name, sides(launch.grid), sides(launch.block));
}

std::string sampling_note(const ProfiledLaunch& launch) {
  const profile::Measurement& seen = launch.analysis->measurement;
  std::string note;
  const std::uint64_t blocks =
      seen.queue_length > 0 ? seen.queue_length : launch.operation.blocks();
  if (seen.blocks_sized < blocks) {
    note = fmt::format("Counted from a sample of {} of the {} {}",
                       sys::amount(static_cast<double>(seen.blocks_sized)),
                       sys::amount(static_cast<double>(blocks)),
                       seen.queue_length > 0 ? "tickets" : "blocks");
    if (seen.has_skipped_loops) note += ", and of their long loops";
    note += seen.uncertainty < 0.005 ? ". The total work is accurate to within 1%"
                                     : fmt::format(". The total work is accurate to within {:.0f}%",
                                                   std::ceil(100 * seen.uncertainty));
    note +=
        seen.has_loaded_loops ? ", but the data could make an unsampled one take far longer." : ".";
  } else if (seen.blocks_run < blocks) {
    note = fmt::format(
        "The work of every block was counted. The costs of lines come from a sample of {}.",
        seen.blocks_run);
  } else if (seen.has_skipped_loops) {
    note = "Counted from samples of its long loops.";
  }
  if (seen.is_cut_short)
    note +=
        " A block was stopped in a loop whose length could not be predicted, so the real time is "
        "longer.";
  return sys::trimmed(note);
}

std::vector<LaunchGroup> groups_of(const ProfiledCall& call) {
  std::vector<LaunchGroup> groups;
  for (const ProfiledLaunch& launch : call.launches) {
    auto group = std::ranges::find_if(
        groups, [&](const LaunchGroup& other) { return are_alike(*other.first, launch); });
    if (group == groups.end()) group = groups.insert(group, {&launch, 0, launch.measured_seconds});
    ++group->count;
    group->measured_seconds = std::min(group->measured_seconds, launch.measured_seconds);
  }
  return groups;
}

}  // namespace tool
