#include "common/simulator/checks/races/race_reports.hpp"

#include <utility>

namespace sim {
namespace {

Deed deed_of(Stamp stamp) { return stamp.writes != 0 ? Deed::writes : Deed::reads; }
bool is_update(Stamp stamp) { return stamp.is_atomic() && stamp.writes != 0; }

Element element_of(const Race& race) {
  return {*race.region,
          race.address / 4 * 4 + std::countr_zero<unsigned>(race.mine.bytes & race.theirs.bytes)};
}

}  // namespace

void RaceReports::add(const Race& race) {
  // Cooperative groups reduce over several warps with only a shuffle to order the lanes' accesses.
  if (race.distance == Distance::same_warp && is_in_cooperative_groups(sites_[race.mine.site]) &&
      is_in_cooperative_groups(sites_[race.theirs.site]))
    return;
  const auto [reader, writer] =
      race.mine.writes == 0 ? std::pair(race.mine, race.theirs) : std::pair(race.theirs, race.mine);
  if (reader.writes == 0 && !reader.is_atomic() && writer.is_atomic() &&
      sites_[reader.site] != nullptr) {
    deferred_.try_emplace(sites_[reader.site], race);
  } else if (!excuse(race, reader, writer) &&
             reporter_.is_first(
                 race.distance == Distance::same_warp ? Code::race_in_warp : Code::race_in_block,
                 sites_[race.mine.site])) {
    // A flag that is read plainly is the cause of any race on the data behind it.
    if (race.distance == Distance::other_block) report_deferred();
    reporter_.report(diagnostic_of(race));
  }
}

bool RaceReports::excuse(const Race& race, Stamp reader, Stamp writer) {
  const Site* site = sites_[reader.site];
  if (!is_harmless || reader.writes != 0 || race.distance == Distance::other_operation ||
      site == nullptr || site->trace.empty() ||
      !is_harmless({race.address / 4, site->trace[0], timeline_.owner(writer.time).block,
                    static_cast<int>(writer.thread)}))
    return false;
  if (reporter_.is_first(Code::discarded_read, site)) {
    reporter_.report(within_kernel(Problem::discarded_read,
                                   {race.region, race.address, reader, writer, race.distance}));
  }
  return true;
}

void RaceReports::add_stale_read(const Race& race) {
  if (reporter_.is_first(Code::stale_read, sites_[race.mine.site]))
    reporter_.report(within_kernel(Problem::stale_read, race));
}

void RaceReports::report_deferred() {
  for (const auto& [site, race] : std::exchange(deferred_, {})) {
    if (!cas_loads_.contains(site) && reporter_.is_first(Code::race_in_block, site))
      reporter_.report(diagnostic_of(race));
  }
}

Trace RaceReports::trace_of(Stamp stamp) const {
  const Site* site = sites_[stamp.site];
  const Operation* operation = timeline_.owner(stamp.time).operation;
  if (site == nullptr) return {};
  return operation == nullptr ? site->trace : Actor{.operation = operation, .site = site}.trace();
}

Diagnostic RaceReports::diagnostic_of(const Race& race) const {
  const auto& [region, address, mine, theirs, distance, lacks_only_fence] = race;
  const Element element = element_of(race);
  const Timeline::Owner& me = timeline_.owner(mine.time);
  const Timeline::Owner& they = timeline_.owner(theirs.time);
  if (they.operation == nullptr) {
    return diagnose({Problem::host_does_not_wait,
                     {{deed_of(theirs)}, me.operation->whole(deed_of(mine))},
                     element},
                    trace_of(theirs), {me.operation->origin});
  }
  if (distance == Distance::other_operation) {
    const bool is_one_graph = me.operation->graph_launch != 0 &&
                              me.operation->graph_launch == they.operation->graph_launch;
    return diagnose({is_one_graph ? Problem::race_in_graph : Problem::race_between_streams,
                     {me.operation->whole(deed_of(mine)), they.operation->whole(deed_of(theirs))},
                     element},
                    me.operation->origin, {they.operation->origin});
  }
  const auto [problem, note] = cause_of(race);
  return within_kernel(problem, race, note);
}

Participant RaceReports::who(Stamp stamp) const {
  const Timeline::Owner& owner = timeline_.owner(stamp.time);
  return owner.operation->who(owner.block, stamp.thread, deed_of(stamp));
}

Diagnostic RaceReports::within_kernel(Problem problem, const Race& race, Note note) const {
  return diagnose({problem, {who(race.mine), who(race.theirs)}, element_of(race)},
                  trace_of(race.mine), {trace_of(race.theirs)}, note);
}

// Where the kernel seems to have tried to put a read after a write.
Note RaceReports::lacking_order(const Race& race) const {
  if (race.mine.writes == race.theirs.writes) return Note::none;
  if (loop_tests_[race.mine.site] || loop_tests_[race.theirs.site]) return Note::flag_is_plain;
  if (is_update(race.mine) || is_update(race.theirs))
    return hands_over_ ? Note::flag_is_plain : Note::none;
  return has_signalled_ ? Note::lock_lacks_fences : Note::none;
}

RaceReports::Cause RaceReports::cause_of(const Race& race) const {
  if (race.lacks_only_fence) return {Problem::missing_fence};
  if (race.distance == Distance::other_block) {
    if (race.region->space == Space::shared) return {Problem::race_in_cluster};
    if (race.mine.strength == Strength::block_atomic ||
        race.theirs.strength == Strength::block_atomic)
      return {Problem::block_atomic};
    if (hands_over_ && !is_update(race.mine) && !is_update(race.theirs))
      return {Problem::unsafe_handover};
    return {Problem::race_between_blocks, lacking_order(race)};
  }
  if (copies_.test(race.mine.site) || copies_.test(race.theirs.site))
    return {Problem::race_in_block, Note::copy_is_in_flight};
  if (race.distance == Distance::same_warp && is_fragment_store(race.theirs))
    return {Problem::race_in_warp, Note::fragment_needs_syncwarp};
  return {race.region->space != Space::shared    ? Problem::race_in_global
          : race.distance == Distance::same_warp ? Problem::race_in_warp
                                                 : Problem::race_in_block};
}

}  // namespace sim
