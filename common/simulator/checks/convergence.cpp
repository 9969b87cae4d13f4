#include "common/simulator/checks/convergence.hpp"

#include <algorithm>

namespace sim {
namespace {

// The compiler may copy one barrier of the source into several instructions.
bool is_same_place(const Waiter& a, const Waiter& b) {
  return a.by.site == b.by.site || a.by.site->trace == b.by.site->trace;
}

Participant who(const Waiter& waiter) {
  constexpr std::array deeds{Deed::waits_at_barrier, Deed::waits_for_warp, Deed::polls,
                             Deed::waits_for_registers, Deed::waits_for_warpgroup};
  Participant one =
      waiter.by.who(first_of(waiter.lanes), deeds.at(static_cast<std::size_t>(waiter.reason)));
  one.mbarrier = waiter.mbarrier;
  one.counted_barrier = waiter.counted_barrier;
  return one;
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
  if (barrier.skipped_by) {
    const Participant other = first.by.operation->who(first.by.block, *barrier.skipped_by);
    reporter_.report(diagnose({Problem::barrier_skipped, {who(first), other}}, first.by.trace()));
  } else {
    reporter_.report(diagnose({Problem::other_barrier, {who(first), who(*stray)}}, first.by.trace(),
                              {stray->by.trace()}));
  }
}

void Convergence::on_bad_warp_call(const BadWarpCall& call) {
  using Fault = BadWarpCall::Fault;
  const bool is_absent = call.fault == Fault::source_is_absent;
  if (!reporter_.is_first(is_absent ? Code::absent_lane : Code::warp_mask, call.by.site)) return;
  const bool is_own = call.fault == Fault::not_in_own_mask;
  const Problem problem = is_absent                                 ? Problem::absent_source
                          : is_own                                  ? Problem::not_in_own_mask
                          : call.fault == Fault::partner_goes_round ? Problem::lane_goes_round
                                                                    : Problem::lane_never_comes;
  const std::uint64_t lane = is_own ? call.lane : call.other_lane;
  reporter_.report(diagnose({problem, {call.by.who(call.lane)}, {}, {lane, call.mask}},
                            call.by.trace(),
                            call.other_site != nullptr ? std::vector<Trace>{call.other_site->trace}
                                                       : std::vector<Trace>()));
}

void Convergence::on_deadlock(const Deadlock& deadlock) {
  std::vector<Waiter> places;
  for (const Waiter& waiter : deadlock.waiters) {
    const auto is_known = [&](const Waiter& known) {
      // Warps stop at different statements of a loop that waits.
      return known.mbarrier && waiter.mbarrier ? known.mbarrier == waiter.mbarrier
                                               : is_same_place(known, waiter);
    };
    if (std::ranges::none_of(places, is_known)) places.push_back(waiter);
  }
  // Those who poll come first: the rest are usually waiting for them.
  std::ranges::sort(places, std::ranges::greater(), [](const Waiter& waiter) {
    return std::pair(waiter.reason, -std::int64_t{waiter.by.site->id});
  });

  if (deadlock.is_endless_loop) places.resize(1);
  Evidence evidence{deadlock.is_endless_loop          ? Problem::endless_loop
                    : deadlock.blocks_not_started > 0 ? Problem::deadlock_on_full_card
                                                      : Problem::deadlock,
                    {},
                    {},
                    {deadlock.blocks_not_started}};
  std::vector<Trace> traces;
  for (const Waiter& waiter : places) {
    evidence.participants.push_back(who(waiter));
    traces.push_back(waiter.by.trace());
  }
  // Either kind of barrier may be waiting for the other.
  const bool has_counted_barrier = std::ranges::any_of(
      places, [](const Waiter& waiter) { return waiter.counted_barrier.has_value(); });
  const Note note =
      places[0].mbarrier && !has_counted_barrier ? Note::phase_never_ends : Note::none;
  reporter_.report(diagnose(evidence, traces.at(0), {traces.begin() + 1, traces.end()}, note));
}

void Convergence::on_narrow_counter(const NarrowCounter& counter) {
  reporter_.report(
      diagnose({Problem::narrow_counter, {counter.by.who(counter.lane)}, {}, {counter.bound}},
               counter.by.trace()));
}

}  // namespace sim
