#include "common/simulator/checks/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sim {
namespace {

// The compiler may copy one barrier of the source into several instructions.
bool is_same_place(const Waiter& a, const Waiter& b) {
  return a.by.site == b.by.site || a.by.site->trace == b.by.site->trace;
}

std::string who(const Waiter& waiter) { return waiter.by.who(first_of(waiter.lanes)); }

std::string account_of_wait(const Waiter& waiter) {
  return who(waiter) + (waiter.reason == Waiter::Reason::barrier ? " waits at a barrier"
                        : waiter.reason == Waiter::Reason::warp_call
                            ? " waits for the rest of its warp"
                            : " waits in a loop for memory to change");
}

}  // namespace

// Returning before a barrier is legal. Going round it is not, though the two look alike to a GPU.
void Convergence::on_barrier(const Barrier& barrier) {
  if (!barrier.is_aligned || barrier.waiters.empty()) return;
  const Waiter& first = barrier.waiters.front();
  const auto stray = std::ranges::find_if(
      barrier.waiters, [&](const Waiter& waiter) { return !is_same_place(waiter, first); });
  if (stray == barrier.waiters.end() && !barrier.skipped_by) return;
  if (!reporter_.is_first(Code::divergent_barrier, first.by.site)) return;
  const std::string opening = who(first) + " waits at this barrier, but ";
  if (barrier.skipped_by) {
    reporter_.report({Severity::hazard, Code::divergent_barrier,
                      opening + first.by.operation->who(first.by.block, *barrier.skipped_by) +
                          " goes round it to the end of the kernel",
                      first.by.trace()});
  } else {
    reporter_.report({Severity::hazard,
                      Code::divergent_barrier,
                      opening + who(*stray) + " waits at another",
                      first.by.trace(),
                      {stray->by.trace()}});
  }
}

void Convergence::on_bad_warp_call(const BadWarpCall& call) {
  using Fault = BadWarpCall::Fault;
  const bool is_absent = call.fault == Fault::source_is_absent;
  const Code code = is_absent ? Code::absent_lane : Code::warp_mask;
  if (!reporter_.is_first(code, call.by.site)) return;
  const std::string what =
      is_absent
          ? fmt::format("takes a value from lane {}, which is not taking part", call.other_lane)
      : call.fault == Fault::not_in_own_mask
          ? fmt::format("is lane {}, which the mask {:#x} leaves out", call.lane, call.mask)
          : fmt::format("waits for lane {}, which is in the mask {:#x} but never makes this call",
                        call.other_lane, call.mask);
  reporter_.report({is_absent ? Severity::suspicion : Severity::hazard, code,
                    call.by.who(call.lane) + ' ' + what, call.by.trace()});
}

void Convergence::on_deadlock(const Deadlock& deadlock) {
  std::vector<Waiter> places;
  for (const Waiter& waiter : deadlock.waiters) {
    const auto is_known = [&](const Waiter& known) { return is_same_place(known, waiter); };
    if (std::ranges::none_of(places, is_known)) places.push_back(waiter);
  }
  // Those who poll come first: the rest are usually waiting for them.
  std::ranges::sort(places, std::ranges::greater(), [](const Waiter& waiter) {
    return std::pair(waiter.reason, -std::int64_t{waiter.by.site->id});
  });

  if (deadlock.is_endless_loop) {
    return reporter_.report(
        {Severity::fatal, Code::endless_loop,
         who(places[0]) + " never finishes: it goes round a loop in which nothing changes",
         places[0].by.trace()});
  }
  Diagnostic diagnostic{Severity::fatal, Code::deadlock, "the kernel never finishes", {}};
  for (const Waiter& waiter : places) {
    diagnostic.text += (diagnostic.where.empty() ? ": " : ", and ") + account_of_wait(waiter);
    if (diagnostic.where.empty()) {
      diagnostic.where = waiter.by.trace();
    } else {
      diagnostic.others.push_back(waiter.by.trace());
    }
  }
  if (deadlock.blocks_not_started > 0) {
    diagnostic.text += fmt::format(". The card is full, so {} cannot start",
                                   counted(deadlock.blocks_not_started, "block"));
  }
  reporter_.report(diagnostic);
}

void Convergence::on_narrow_counter(const NarrowCounter& counter) {
  reporter_.report(
      {Severity::fatal, Code::past_32_bits,
       fmt::format(
           "{} goes round this loop until a counter reaches {}, but the counter has 32 bits",
           counter.by.who(counter.lane), counter.bound),
       counter.by.trace()});
}

}  // namespace sim
