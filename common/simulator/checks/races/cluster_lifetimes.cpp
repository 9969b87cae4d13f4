#include "common/simulator/checks/races/cluster_lifetimes.hpp"

namespace sim {

void ClusterLifetimes::start_block(const BlockStart& start) {
  if (lives_.size() <= start.slot) lives_.resize(start.slot + 1);
  lives_[start.slot] = {static_cast<std::uint64_t>(start.rank)};
}

void ClusterLifetimes::end_block(std::size_t slot) {
  BlockClock& clock = blocks_[slot]->clock;
  for (const auto& [visitor, visit] : lives_[slot].visits) {
    if (!clock.knows(0, visit.token) && !clock.follows(0, visit.stamp))
      report(Problem::block_has_ended, visit, slot);
  }
  lives_[slot].has_ended = true;
}

void ClusterLifetimes::note_step(const NamedBarrier& event) {
  if (event.barrier == NamedBarrier::of_cluster) {
    if (event.step == NamedBarrier::Step::pass) lives_[event.by.slot].has_met_others = true;
  } else if (event.step == NamedBarrier::Step::arrive && event.hops != 0) {
    const Releases::Set token = releases_.add_token();
    blocks_[event.home()]->clock.announce(event.barrier, token);
    Life& home = lives_[event.home()];
    const auto visit = home.visits.find({event.by.slot, event.by.thread(first_of(event.lanes))});
    if (visit != home.visits.end()) visit->second.token = token;
  }
}

void ClusterLifetimes::note_signal(const Access& access) {
  Life& life = lives_[access.by.slot];
  if (access.kind.writes) life.first_signal = std::min(life.first_signal, ++signals_);
  if (access.kind.acquires || access.kind.is_polled) life.latest_poll = signals_;
}

void ClusterLifetimes::visit(const Access& access, Stamp stamp) {
  Life& home = lives_[access.home()];
  // The lanes of one instruction nearly always go on together, so the first stands for all.
  const int lane = first_of(access.lanes);
  const RemoteAccess own{access.by,
                         lane,
                         access.kind.deed(),
                         access.region,
                         access.addresses[lane],
                         stamp.plus(access.by.thread(lane))};
  const Life& visitor = lives_[access.by.slot];
  if (!visitor.has_met_others && visitor.latest_poll < home.first_signal)
    return report(Problem::block_not_started, own, access.home());
  if (home.has_ended) return report(Problem::block_has_ended, own, access.home());
  // AsyncProxy sees to it that a copy ends in time.
  if (access.work == nullptr && !access.kind.feeds_async_copy)
    home.visits.insert_or_assign({access.by.slot, access.by.thread(lane)}, own);
}

void ClusterLifetimes::report(Problem problem, const RemoteAccess& visit, std::size_t home) {
  if (!reporter_.is_first(Code::cluster_lifetime, visit.by.site)) return;
  reporter_.report(diagnose({problem,
                             {visit.by.who(visit.lane, visit.deed)},
                             {{*visit.region, visit.address}},
                             {lives_[home].rank}},
                            visit.by.trace()));
}

}  // namespace sim
