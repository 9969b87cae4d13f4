#include "common/profiler/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/simulator/include/counts.hpp"
#include "common/support/figures.hpp"

namespace profile {
namespace {

constexpr double least_speed_up = 1.1;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 1; }

class Adviser {
 public:
  Adviser(const DeviceSpec& gpu, const Workload& workload, const std::vector<Counts>& lines)
      : gpu_(gpu), workload_(workload), lines_(lines), present_(estimate(gpu, workload)) {}

  std::vector<Advice> run() {
    if (lines_.empty()) return {};
    more_blocks();
    // A nearly empty card hides every other trouble, so the rest are judged on a full one.
    if (present_.limit == Limit::few_blocks) {
      workload_ = spread_out();
      present_ = estimate(gpu_, workload_);
    }
    coalescing();
    bank_conflicts();
    atomics();
    arithmetic();
    local_memory();
    if (advice_.empty()) more_for_each_thread();
    const auto rest = advice_.begin() + (!advice_.empty() && advice_[0].name == "not-split");
    std::ranges::stable_sort(rest, advice_.end(), std::greater(), &Advice::speed_up);
    return advice_;
  }

 private:
  template <typename Blame>
  const Counts& worst(Blame blame) const {
    return *std::ranges::max_element(lines_, {}, blame);
  }

  template <typename Mend>
  void offer(const char* name, const Counts& line, Mend mend, std::string text) {
    Workload mended = workload_;
    mend(mended, mended.counts);
    const double speed_up = present_.seconds / estimate(gpu_, mended).seconds;
    if (speed_up < least_speed_up) return;
    advice_.push_back(
        {name, std::move(text), static_cast<std::size_t>(&line - lines_.data()), speed_up});
  }

  static void shorten_blocks(Workload& workload, double share) {
    workload.block_cycles *= share;
    workload.slowest_block_cycles *= share;
  }

  static void drop_instructions(Workload& workload, double count) {
    const double share = 1 - count / workload.counts.instructions;
    for (double Counts::* kind : {&Counts::instructions, &Counts::logic_instructions})
      workload.counts.*kind *= share;
    shorten_blocks(workload, (1 + share) / 2);
  }

  Workload spread_out() const {
    Workload spread = workload_;
    const double factor = std::max(1.0, 1 / workload_.waves(gpu_));
    spread.blocks *= factor;
    spread.working_blocks *= factor;
    shorten_blocks(spread, 1 / factor);
    return spread;
  }

  void more_blocks() {
    if (workload_.waves(gpu_) > 0.5) return;
    offer(
        "not-split", worst(&Counts::warp_cycles),
        [&](Workload& all, Counts&) { all = spread_out(); },
        fmt::format("Share the work among more blocks: the card holds {} of these at once, and {} "
                    "{} work to do.",
                    sys::amount(gpu_.multiprocessors * workload_.occupancy.blocks),
                    sys::amount(workload_.working_blocks),
                    workload_.working_blocks < 1.5 ? "has" : "have"));
  }

  void coalescing() {
    const Counts& line = worst([](const Counts& c) { return c.sectors - c.ideal_sectors; });
    if (ratio(line.sectors, line.ideal_sectors) < 1.5) return;
    const auto mend = [](Workload&, Counts& all) {
      all.global_wavefronts =
          std::min(all.global_wavefronts, std::max(all.global_requests, all.ideal_sectors / 4));
      all.l2_cost = std::min(all.l2_cost, 2 * all.ideal_sectors);
      all.dram_cost = std::min(all.dram_bytes, all.ideal_sectors * sector_bytes);
    };
    offer("uncoalesced", line, mend,
          fmt::format("Let neighbouring lanes touch neighbouring elements: a request here needs {} "
                      "sectors, where {} would do.",
                      sys::amount(line.sectors / line.global_requests),
                      sys::amount(line.ideal_sectors / line.global_requests)));
  }

  void bank_conflicts() {
    const Counts& line =
        worst([](const Counts& c) { return c.shared_wavefronts - c.ideal_shared_wavefronts; });
    if (ratio(line.shared_wavefronts, line.ideal_shared_wavefronts) < 1.2) return;
    offer(
        "bank-conflict", line,
        [](Workload&, Counts& all) { all.shared_wavefronts = all.ideal_shared_wavefronts; },
        fmt::format("Remove the bank conflicts, by padding or by another order of lanes: this line "
                    "takes {} times the passes that it needs.",
                    sys::amount(line.shared_wavefronts / line.ideal_shared_wavefronts)));
  }

  void atomics() {
    offer(
        "too-many-atomics", worst(&Counts::atomic_cycles),
        [](Workload& all, Counts&) { all.busiest_address_cycles = 0; },
        "Make fewer atomics on one address: add up in each thread and in each block first, and "
        "use no more blocks than fill the card.");
    offer(
        "too-many-atomics", worst(&Counts::shared_atomic_wavefronts),
        [](Workload&, Counts& all) { all.shared_atomic_wavefronts /= 4; },
        "Make fewer atomics in shared memory, or give lanes different addresses. Those on floats "
        "are the slowest.");
  }

  void arithmetic() {
    offer(
        "slow-instructions", worst(&Counts::division_instructions),
        [](Workload& all, Counts& counts) {
          counts.special_instructions -=
              std::min(counts.special_instructions, counts.division_instructions / 6);
          drop_instructions(all, counts.division_instructions);
        },
        "Avoid the division or remainder: by a value that is not a constant, each takes 10 to 70 "
        "instructions.");
    if (workload_.counts.double_instructions > 0) {
      offer(
          "slow-instructions", worst(&Counts::double_instructions),
          [](Workload& all, Counts& counts) {
            counts.special_instructions -=
                std::min(counts.special_instructions, 2 * counts.double_instructions);
            drop_instructions(all, std::exchange(counts.double_instructions, 0));
          },
          "If floats are enough, keep to them: 0.5 and pow(x, 2) are doubles, and 0.5f and x * x "
          "are not.");
    }
    const Counts& all = workload_.counts;
    if (all.idle_instructions < 0.2 * all.instructions) return;
    offer(
        "divergence", worst(&Counts::idle_instructions),
        [](Workload& mended, Counts& counts) {
          drop_instructions(mended, counts.idle_instructions);
        },
        fmt::format("Let the lanes of a warp take the same branches: they are idle in {:.0f}% of "
                    "the instructions.",
                    100 * all.idle_instructions / all.instructions));
  }

  void local_memory() {
    const Resources& resources = workload_.resources;
    offer(
        "local-memory",
        worst(resources.spilled_bytes > 0 ? &Counts::warp_cycles : &Counts::local_wavefronts),
        [](Workload& all, Counts&) { all.resources.stack_bytes = all.resources.spilled_bytes = 0; },
        resources.spilled_bytes > 0
            ? "Keep fewer values alive at once: registers are being spilled to local memory."
            : "Index a thread's own array only with constants, so that it can stay in registers.");
  }

  // Whether the limit comes from values that are loaded again, and not from stores or shuffles.
  bool is_held_by_reloads() const {
    const Counts& all = workload_.counts;
    if (present_.limit == Limit::shared_memory) return all.shared_wavefronts > all.shuffles;
    return (present_.limit == Limit::l1 || present_.limit == Limit::l2) &&
           all.sectors * sector_bytes > 1.5 * all.dram_bytes;
  }

  // For a kernel that wastes nothing.
  void more_for_each_thread() {
    const Limit limit = present_.limit;
    const Counts& line = worst([&](const Counts& c) { return load_on(limit, gpu_, c); });
    if (is_held_by_reloads()) {
      const auto reuse = [](Workload& all, Counts& counts) {
        for (double* load : {&counts.global_wavefronts, &counts.shared_wavefronts, &counts.l2_cost})
          *load /= 4;
        shorten_blocks(all, 0.5);
      };
      return offer(
          limit == Limit::shared_memory ? "no-register-tile" : "no-reuse", line, reuse,
          "Use each value more often once it is loaded: keep it in a shared tile or in registers.");
    }
    const auto widen = [](Workload& all, Counts&) {
      all.blocks /= 4;
      shorten_blocks(all, 0.25);
    };
    const Occupancy& occupancy = workload_.occupancy;
    offer(occupancy.share() <= 0.5 ? "occupancy" : "narrow-access", worst(&Counts::warp_cycles),
          widen,
          occupancy.share() <= 0.5
              ? fmt::format("Let more warps be resident: the occupancy is {:.0f}%, limited by {}.",
                            100 * occupancy.share(), occupancy.limited_by)
              : "Give each thread more to do at once, such as several elements or 16 bytes in one "
                "load.");
  }

  const DeviceSpec& gpu_;
  Workload workload_;
  const std::vector<Counts>& lines_;
  Estimate present_;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> advise(const DeviceSpec& gpu, const Workload& workload,
                           const std::vector<Counts>& lines) {
  return Adviser(gpu, workload, lines).run();
}

}  // namespace profile
