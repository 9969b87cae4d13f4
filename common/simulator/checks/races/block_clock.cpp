#include "common/simulator/checks/races/block_clock.hpp"

#include <algorithm>
#include <utility>

namespace sim {

void BlockClock::start(std::uint64_t block, bool is_in_cluster) {
  block_ = block;
  is_in_cluster_ = is_in_cluster;
  now_ = last_barrier_ = timeline_.take_span(block, releases_.latest());
  common_ = {};
  warps_with_knowledge_ = 0;
  has_synchronised_part_of_warp_ = false;
  named_barriers_.clear();
  if (!shared_signals.empty()) shared_signals = {};
}

Time BlockClock::tick() {
  if (++now_ % Timeline::span == 0) now_ = timeline_.take_span(block_, releases_.latest());
  return now_;
}

BlockClock::Knowledge& BlockClock::knowledge_of(int thread) {
  const int warp = thread / warp_size;
  if (!has(warps_with_knowledge_, warp)) warps_[warp].knowledge.fill(common_);
  warps_with_knowledge_ |= lane_bit[warp];
  return warps_[warp].knowledge[thread % warp_size];
}

void BlockClock::merge(Knowledge& into, const Knowledge& from) {
  for (const auto set : {&Knowledge::observed, &Knowledge::acquired, &Knowledge::for_block,
                         &Knowledge::for_device, &Knowledge::fenced, &Knowledge::reads_fenced}) {
    if (into.*set != from.*set) into.*set = releases_.join(into.*set, from.*set);
  }
  into.follows_earlier_grid = into.follows_earlier_grid || from.follows_earlier_grid;
}

// On a card, what one thread has fenced is released by another's atomic after a barrier, too.
void BlockClock::pass_barrier() {
  last_barrier_ = tick();
  for (const int warp : EachLane{std::exchange(warps_with_knowledge_, 0)}) {
    for (const Knowledge& knowledge : warps_[warp].knowledge) merge(common_, knowledge);
  }
}

void BlockClock::synchronise_lanes(const WarpCall& call) {
  WarpClock& clock = warps_[call.by.warp];
  if (call.is_whole_warp) {
    clock.synchronised = tick();
    if (call.kind == WarpCall::Kind::sync) clock.last_syncwarp = now_;
    return;
  }
  const Lanes lanes = call.lanes;
  has_synchronised_part_of_warp_ = true;
  if (!clock.by_lane) clock.by_lane = std::make_unique<PerLane<PerLane<Time>>>();
  PerLane<Time> merged{};
  for (const int lane : EachLane{lanes}) {
    std::ranges::transform(merged, (*clock.by_lane)[lane], merged.begin(), std::ranges::max);
  }
  tick();
  for (const int lane : EachLane{lanes}) merged[lane] = now_;
  for (const int lane : EachLane{lanes}) (*clock.by_lane)[lane] = merged;
}

void BlockClock::share_knowledge(int warp, Lanes lanes) {
  if (!has(warps_with_knowledge_, warp)) return;
  Knowledge all;
  for (const int lane : EachLane{lanes}) merge(all, warps_[warp].knowledge[lane]);
  for (const int lane : EachLane{lanes}) warps_[warp].knowledge[lane] = all;
}

Releases::Set BlockClock::accesses_before(int warp, Lanes lanes) {
  const WarpClock& clock = warps_[warp];
  Releases::Set set =
      releases_.add({block_, last_barrier_, warp, clock.synchronised, lanes, tick()});
  if (!clock.by_lane) return set;
  Release partners{.block = block_, .warp = warp};
  for (const int lane : EachLane{lanes}) {
    for (const int other : EachLane{~lanes}) {
      const Time met = (*clock.by_lane)[lane][other];
      if (met <= std::max(last_barrier_, clock.synchronised)) continue;
      partners.lanes |= lane_bit[other];
      partners.of_lanes = std::max(partners.of_lanes, met);
    }
  }
  return partners.lanes == 0 ? set : releases_.join(set, releases_.add(partners));
}

void BlockClock::release(int warp, Lanes lanes, Scope scope) {
  const Releases::Set own = accesses_before(warp, lanes);
  for (const int lane : EachLane{lanes}) {
    Knowledge& knowledge = knowledge_of(warp * warp_size + lane);
    knowledge.for_block = releases_.join(own, knowledge.observed);
    if (scope == Scope::device) knowledge.for_device = knowledge.for_block;
  }
}

void BlockClock::acquire(int warp, Lanes lanes, Scope scope) {
  for (const int lane : EachLane{lanes}) {
    Knowledge& knowledge = knowledge_of(warp * warp_size + lane);
    knowledge.has_unfenced_lock[static_cast<int>(Scope::block)] = false;
    if (scope == Scope::block) continue;
    knowledge.has_unfenced_lock = {};
    knowledge.acquired = knowledge.observed;
  }
}

void BlockClock::note_swap(int thread, bool takes_lock) {
  knowledge_of(thread).has_unfenced_lock.fill(takes_lock);
}

bool BlockClock::lacks_fence_after_lock(int thread, Scope scope) {
  return knowledge_of(thread).has_unfenced_lock[static_cast<int>(scope)];
}

void BlockClock::observe(int thread, const Signal& signal) {
  Releases::Set& observed = knowledge_of(thread).observed;
  observed = releases_.join(observed, signal.to_device);
  if (signal.block == block_) observed = releases_.join(observed, signal.to_block);
}

void BlockClock::publish(int thread, Signal& signal, Scope scope) {
  const Knowledge& knowledge = knowledge_of(thread);
  if (scope == Scope::device)
    signal.to_device = releases_.join(signal.to_device, knowledge.for_device);
  if (scope == Scope::device && knowledge.for_block == knowledge.for_device) return;
  signal.to_block =
      releases_.join(signal.block == block_ ? signal.to_block : 0, knowledge.for_block);
  signal.block = block_;
}

// Within a cluster, passing a barrier acquires what its arrivals have released.
void BlockClock::use_named_barrier(const NamedBarrier& event, BlockClock& home) {
  using enum NamedBarrier::Step;
  auto& [arrived, completed] = home.named_barriers_[event.barrier];
  if (event.step == complete_phase) completed = arrived;
  if (event.step == arrive && !event.is_relaxed) {
    const Releases::Set own = accesses_before(event.by.warp, event.lanes);
    merge(arrived, {.observed = own, .acquired = is_in_cluster_ ? own : 0});
  }
  // Neighbouring lanes usually know the same, and should go on sharing one set.
  std::optional<Knowledge> before;
  Knowledge after;
  for (const int lane : EachLane{event.lanes}) {
    Knowledge& own = knowledge_of(event.by.thread(lane));
    if (std::exchange(before, own) != own) {
      after = own;
      if (event.step != arrive) {
        merge(after, completed);
      } else if (event.is_relaxed) {
        merge(arrived, {.observed = own.for_block,
                        .acquired = is_in_cluster_ ? own.for_block : 0,
                        .fenced = own.fenced,
                        .reads_fenced = own.reads_fenced});
      } else {
        merge(arrived, own);
      }
    }
    own = after;
  }
}

void BlockClock::learn(int warp, Lanes lanes, Releases::Set token) {
  for (const int lane : EachLane{lanes}) {
    Releases::Set& observed = knowledge_of(warp * warp_size + lane).observed;
    observed = releases_.join(observed, token);
  }
}

void BlockClock::announce(Address barrier, Releases::Set token) {
  merge(named_barriers_[barrier].arrived, {.observed = token});
}

bool BlockClock::knows(int thread, Releases::Set token) {
  return token != 0 && releases_.has_token(knowledge_of(thread).observed, token);
}

void BlockClock::fence_proxy(int warp, Lanes lanes, bool only_for_reads) {
  const Releases::Set own = accesses_before(warp, lanes);
  for (const int lane : EachLane{lanes}) {
    Knowledge& knowledge = knowledge_of(warp * warp_size + lane);
    (only_for_reads ? knowledge.reads_fenced : knowledge.fenced) =
        releases_.join(own, knowledge.observed);
  }
}

bool BlockClock::is_fenced(int thread, Stamp stamp) {
  const Timeline::Owner& owner = timeline_.owner(stamp.time);
  const Knowledge& knowledge = knowledge_of(thread);
  return releases_.includes(knowledge.fenced, owner.block, stamp, owner.releases) ||
         (stamp.writes == 0 &&
          releases_.includes(knowledge.reads_fenced, owner.block, stamp, owner.releases));
}

void BlockClock::wait_for_earlier_grid(int warp, Lanes lanes) {
  for (const int lane : EachLane{lanes})
    knowledge_of(warp * warp_size + lane).follows_earlier_grid = true;
}

bool BlockClock::follows(int thread, Stamp stamp) {
  if (timeline_.owner(stamp.time).block == block_) {
    if (stamp.time < last_barrier_ || stamp.thread == thread) return true;
    if ((stamp.thread ^ thread) < warp_size && is_synchronised(thread, stamp, false)) return true;
  }
  return has_received(thread, stamp, false);
}

bool BlockClock::has_received(int thread, Stamp stamp, bool needs_acquire) {
  const Timeline::Owner& owner = timeline_.owner(stamp.time);
  const Knowledge& knowledge = knowledge_of(thread);
  return releases_.includes(needs_acquire ? knowledge.acquired : knowledge.observed, owner.block,
                            stamp, owner.releases);
}

}  // namespace sim
