#include "common/simulator/checks/races/async_proxy.hpp"

namespace sim {
namespace {

using WorkKind = AsyncWork::Kind;

Participant doer_of(const Access& access, int lane) {
  if (access.work == nullptr) return access.by.who(lane, access.kind.deed());
  return access.by.who(lane, access.work->kind == WorkKind::product ? Deed::multiplies
                             : access.kind.writes                   ? Deed::copies_to
                                                                    : Deed::copies_from);
}

Element element_at(const Access& access, int lane) {
  return {*access.region, access.addresses[lane], access.width};
}

// It starts bulk copies with no proxy fence, after a barrier that its user gives it.
bool is_memcpy_async(const Site& site) {
  return std::ranges::any_of(site.trace, [](const Frame& frame) {
    const std::string_view file = frame.file == nullptr ? "" : frame.file;
    return file.find("/cuda/__memcpy_async/") != file.npos || file.ends_with("/__cuda/barrier.h");
  });
}

}  // namespace

void AsyncProxy::start_block(const BlockStart& start) {
  if (memories_.size() <= start.slot) memories_.resize(start.slot + 1);
  Memory& memory = memories_[start.slot];
  memory.packs.assign(start.shared_bytes / pack_bytes + 1, {});
  memory.works.clear();
  memory.barriers.clear();
}

void AsyncProxy::end_block(std::size_t slot) {
  for (const std::uint32_t number : memories_[slot].works) {
    const AsyncWork& work = works_[number - 1].what;
    const bool is_product = work.kind == WorkKind::product;
    if (has_ended(number, slot, 0) ||
        !reporter_.is_first(is_product ? Code::product_in_flight : Code::bulk_in_flight,
                            work.by.site))
      continue;
    reporter_.report(
        diagnose({is_product ? Problem::product_outlives_block : Problem::copy_outlives_block,
                  {work.by.who(0)}},
                 work.by.trace(), {},
                 is_product                         ? Note::product_needs_wait
                 : work.kind == WorkKind::bulk_load ? Note::load_needs_wait
                                                    : Note::store_needs_wait));
  }
}

void AsyncProxy::end_work(const AsyncEnd& end) {
  const Releases::Set token = works_[end.work.id - works_.front().what.id].end =
      releases_.add_token();
  BlockClock& clock = blocks_[end.by.slot]->clock;
  if (end.lanes == 0) return clock.announce(end.work.barrier, token);
  clock.learn(end.by.warp, end.lanes, token);
  // CUTLASS loads fragments, multiplies them, and releases their buffer after this wait.
  if (end.work.kind == WorkKind::product)
    clock.fence_proxy(end.by.warp, end.lanes, /*only_for_reads=*/true);
}

void AsyncProxy::note_step(const NamedBarrier& event) {
  Mbarrier& barrier = memories_[event.home()].barriers[event.barrier];
  if (event.step == NamedBarrier::Step::complete_phase) ++barrier.phases;
  if (event.step != NamedBarrier::Step::pass) return;
  // Right code may test a barrier on one line, and then wait for the same phase on another.
  Wait& wait = barrier.waits[event.by.warp];
  const bool is_repeated = wait.phases == barrier.phases &&
                           (wait.site == nullptr || wait.site->trace == event.by.site->trace);
  wait = {event.by.site, barrier.phases, is_repeated};
}

bool AsyncProxy::has_ended(std::uint32_t number, std::size_t slot, int thread) {
  if (number == 0) return true;
  Work& work = works_[number - 1];
  const auto warp = static_cast<std::size_t>(thread / warp_size);
  if (work.knower == slot && warp < work.known_to.size() &&
      has(work.known_to[warp], thread % warp_size))
    return true;
  if (!blocks_[slot]->clock.knows(thread, work.end)) return false;
  if (std::exchange(work.knower, slot) != slot) work.known_to.clear();
  work.known_to.resize(std::max(work.known_to.size(), warp + 1));
  work.known_to[warp] |= lane_bit[thread % warp_size];
  return true;
}

void AsyncProxy::check(const Access& access) {
  Memory& memory = memories_[access.home()];
  const auto pack_of = [&](int lane) -> Pack& {
    return memory.packs[access.position(lane) / pack_bytes];
  };
  if (access.work == nullptr) {
    for (const int lane : EachLane{access.lanes}) {
      Pack& pack = pack_of(lane);
      check_works(access, lane, pack);
      if (access.kind.writes) pack.cleared_warps = 0, pack.is_as_copied = false;
    }
    return;
  }

  const auto number = static_cast<std::uint32_t>(access.work->id - works_.front().what.id + 1);
  if (memory.works.empty() || memory.works.back() != number) memory.works.push_back(number);
  const bool is_product = access.work->kind == WorkKind::product;
  for (const int lane : EachLane{access.lanes}) {
    Pack& pack = pack_of(lane);
    if (!is_product || !has(pack.cleared_warps, access.by.warp)) {
      check_works(access, lane, pack);
      check_stamps(access, lane);
      if (is_product) check_swizzle(access, lane, pack);
    }
    if (access.kind.writes) {
      pack = {.writer = number, .is_as_copied = true};
    } else if (is_product) {
      pack.readers[access.by.warp / 4] = number;
      pack.cleared_warps |= lane_bit[access.by.warp];
    } else {
      pack.readers.back() = number;
    }
  }
}

void AsyncProxy::check_works(const Access& access, int lane, const Pack& pack) {
  const auto require_end = [&](std::uint32_t work) {
    if (!has_ended(work, access.by.slot, access.by.thread(lane)))
      report_in_flight(access, lane, works_[work - 1].what);
  };
  require_end(pack.writer);
  if (access.kind.writes) std::ranges::for_each(pack.readers, require_end);
}

void AsyncProxy::check_stamps(const Access& access, int lane) {
  ResidentBlock& home = *blocks_[access.home()];
  BlockClock& clock = blocks_[access.by.slot]->clock;
  Line& line = home.shared_memory.line_at(access.position(lane));
  const std::size_t first = access.position(lane) / 4 % words_per_line;
  for (Layer* layer : {&line.write, &line.others[0], &line.others[1]}) {
    if (layer->summary.time < home.start_of_cluster) continue;
    for (std::size_t word = first; word < first + (access.width + 3) / 4; ++word) {
      const Stamp stamp = layer->at(word);
      if (stamp.time < home.start_of_cluster || (stamp.writes == 0 && !access.kind.writes))
        continue;
      if (!clock.is_fenced(access.by.thread(lane), stamp)) report_stamp(access, lane, stamp);
    }
    // From now on, whatever follows the work follows those too.
    if (access.kind.writes) home.shared_memory.set_pack(*layer, first, {}, log_of_pack_bytes);
  }
}

void AsyncProxy::check_swizzle(const Access& access, int lane, const Pack& pack) {
  // A tensor copy and a product agree wherever the tile starts, and CUTLASS relies on that.
  const auto excess = static_cast<std::uint64_t>(access.work->into_pattern);
  if (!pack.is_as_copied && excess != 0 && reporter_.is_first(Code::tile_layout, access.by.site)) {
    reporter_.report(diagnose({Problem::operand_inside_pattern,
                               {access.by.who(lane)},
                               {{*access.region, access.addresses[lane]}},
                               {excess, std::uint64_t{8} * access.work->swizzle}},
                              access.by.trace()));
  }
  if (!pack.is_as_copied) return;
  const AsyncWork& copy = works_[pack.writer - 1].what;
  if (copy.swizzle == 0 || copy.swizzle == access.work->swizzle ||
      !reporter_.is_first(Code::tile_layout, access.by.site))
    return;
  reporter_.report(diagnose({Problem::other_swizzle,
                             {access.by.who(lane), copy.by.who(0)},
                             element_at(access, lane),
                             {std::uint64_t(access.work->swizzle), std::uint64_t(copy.swizzle)}},
                            access.by.trace(), {copy.by.trace()}));
}

void AsyncProxy::report_in_flight(const Access& access, int lane, const AsyncWork& other) {
  const bool is_product = other.kind == WorkKind::product;
  if (!reporter_.is_first(is_product ? Code::product_in_flight : Code::bulk_in_flight,
                          access.by.site))
    return;
  const Pack& pack = memories_[access.home()].packs[access.position(lane) / pack_bytes];
  const bool writes = pack.writer != 0 && works_[pack.writer - 1].what.id == other.id;
  Diagnostic diagnostic = diagnose({is_product ? Problem::product_in_flight
                                    : writes   ? Problem::load_in_flight
                                               : Problem::store_in_flight,
                                    {doer_of(access, lane), other.by.who(0)},
                                    element_at(access, lane)},
                                   access.by.trace(), {other.by.trace()},
                                   is_product                          ? Note::product_needs_wait
                                   : other.kind == WorkKind::bulk_load ? Note::load_needs_wait
                                                                       : Note::store_needs_wait);
  if (writes && access.hops == 0) explain_wait(diagnostic, access.home(), other, access.by.warp);
  if (is_product && access.work != nullptr)
    explain_wait(diagnostic, access.home(), *access.work, other.by.warp);
  if (access.work != nullptr && access.hops != 0) diagnostic.note = Note::receiver_is_busy;
  reporter_.report(diagnostic);
}

void AsyncProxy::report_stamp(const Access& access, int lane, Stamp stamp) {
  const bool follows = blocks_[access.by.slot]->clock.follows(access.by.thread(lane), stamp);
  // CUTLASS multiplies what cp.async has written with no fence.
  if (follows && (reports_.is_copy(stamp) || is_memcpy_async(*access.by.site))) return;
  const Problem problem = follows                                  ? Problem::missing_proxy_fence
                          : access.work->kind == WorkKind::product ? Problem::race_with_product
                                                                   : Problem::race_with_copy;
  if (!reporter_.is_first(follows ? Code::missing_proxy_fence : Code::race_in_block,
                          access.by.site))
    return;
  Diagnostic diagnostic =
      diagnose({problem, {doer_of(access, lane), reports_.who(stamp)}, element_at(access, lane)},
               access.by.trace(), {reports_.trace_of(stamp)});
  if (follows) {
    diagnostic.note =
        stamp.writes != 0 ? Note::write_needs_proxy_fence : Note::read_needs_proxy_fence;
  } else if (access.hops != 0) {
    diagnostic.note = Note::receiver_is_busy;
  } else if (stamp.writes == 0) {
    explain_wait(diagnostic, access.home(), *access.work, stamp.thread / warp_size);
  }
  reporter_.report(diagnostic);
}

void AsyncProxy::explain_wait(Diagnostic& diagnostic, std::size_t slot, const AsyncWork& load,
                              int warp) {
  const Wait& wait = memories_[slot].barriers[load.barrier].waits[warp];
  if (load.kind != WorkKind::bulk_load || !wait.was_for_old_phase) return;
  diagnostic.note = Note::wait_had_old_parity;
  diagnostic.others.push_back(wait.site->trace);
}

}  // namespace sim
