#include "common/simulator/checks/races/visit.hpp"

#include <algorithm>

namespace sim {
namespace {

constexpr std::uint32_t one_thread_has_the_line = 5;

}  // namespace

inline Distance Visit::distance_to(Stamp theirs, int thread) const {
  if (theirs.time < unsettled_) return Distance::before;
  if (!is_shared_) {
    const Timeline::Owner& owner = timeline_.owner(theirs.time);
    if (owner.operation != timeline_.running()) {
      return timeline_.is_waited_for(owner.operation) ? Distance::before
                                                      : Distance::other_operation;
    }
    if (clock_ == nullptr) return Distance::before;
    if (owner.block != clock_->block()) return Distance::other_block;
    if (theirs.time < clock_->last_barrier()) return Distance::before;
  }
  if ((theirs.thread ^ thread) >= warp_size) return Distance::same_block;
  return theirs.thread == thread || clock_->is_synchronised(thread, theirs) ? Distance::before
                                                                            : Distance::same_warp;
}

// Where the words differ in their distance, this says same_warp.
Distance Visit::distance_to_line(const Layer& layer, Stamp mine) const {
  if (layer.summary.time < unsettled_) return Distance::before;
  if (layer.words != nullptr) return Distance::same_warp;
  const Stamp theirs = layer.summary;
  if (theirs.thread == mine.thread && theirs.bytes == mine.bytes)
    return distance_to(theirs, mine.thread);
  // Seen from another warp, all of a line's threads are equally far.
  const bool is_other_warp = (theirs.thread ^ mine.thread) >= warp_size;
  const Distance distance = distance_to(theirs, theirs.thread ^ warp_size);
  return distance == Distance::same_block && !is_other_warp ? Distance::same_warp : distance;
}

// The quick way, for a plain access to a whole line. False if the words must be looked at.
bool Visit::touch_line(std::size_t position, Stamp mine) {
  Line& line = shadow_.line_at(position);
  if (distance_to_line(line.write, mine) != Distance::before) return false;
  std::array<Distance, 2> distances{};
  for (std::size_t i = 0; i < distances.size(); ++i) {
    distances[i] = distance_to_line(line.others[i], mine);
    if (distances[i] == Distance::before) continue;
    if (kind_.writes || line.others[i].summary.writes != 0 || distances[i] == Distance::same_warp)
      return false;
  }
  if (kind_.writes) {
    shadow_.set_line(line.write, mine);
    for (Layer& layer : line.others) shadow_.set_line(layer, {});
    return true;
  }
  const auto may_go = [&](const Layer& layer) {
    return layer.summary.writes == 0 || layer.summary.time < unsettled_;
  };
  if (distances[0] == Distance::before && may_go(line.others[0])) {
    shadow_.set_line(line.others[0], mine);
  } else if (distances[0] >= distances[1] && may_go(line.others[1])) {
    shadow_.set_line(line.others[1], mine);
  }
  return true;
}

// Keeps the two that are furthest apart: a later write is unlikely to come after both and not all.
inline void Visit::keep_among_others(Line& line, std::size_t word, Stamp mine) {
  const auto may_go = [&](Stamp theirs) {
    return theirs.writes <= mine.writes || theirs.time < unsettled_;
  };
  const Stamp first = line.others[0].at(word);
  const Distance distance = distance_to(first, mine.thread);
  const bool is_covered = first.time < unsettled_ || (first.bytes & ~mine.bytes) == 0;
  if (distance == Distance::before && may_go(first) && is_covered)
    return shadow_.set_word(line.others[0], word, mine);
  const Stamp second = line.others[1].at(word);
  if (may_go(second) && distance >= distance_to(second, mine.thread))
    shadow_.set_word(line.others[1], word, mine);
}

bool Visit::are_atomic_together(Stamp a, Stamp b, Distance distance) const {
  if (a.strength > b.strength) std::swap(a, b);
  if (a.strength == Strength::weak || b.strength == Strength::flag) return false;
  if (a.strength == Strength::flag && b.writes != 0 && !reports_.is_poll(b)) return false;
  return distance <= Distance::same_block ||
         (a.strength != Strength::block_atomic && b.strength != Strength::block_atomic);
}

// After a flag, only a plain load from another block can be served stale, by its multiprocessor's
// cache. After a lock, every access needs the fence, as PTX says.
bool Visit::needs_acquire(int thread, Distance distance) const {
  const Scope scope = distance == Distance::other_block ? Scope::device : Scope::block;
  if (!stamp_.is_atomic() && clock_->lacks_fence_after_lock(thread, scope)) return true;
  return scope == Scope::device && !kind_.writes && kind_.strength == AccessKind::Strength::weak;
}

void Visit::check(Layer& layer, std::size_t position, Stamp mine) {
  const std::size_t word = position / 4 % words_per_line;
  const Stamp theirs = layer.at(word);
  if ((theirs.bytes & mine.bytes) == 0 || (theirs.writes | mine.writes) == 0) return;
  const Distance distance = distance_to(theirs, mine.thread);
  if (distance == Distance::before) return;
  bool is_replaced = mine.writes != 0 && !mine.is_atomic();
  if (are_atomic_together(mine, theirs, distance)) {
    // Who reads a flag or draws a ticket comes after the writes that led to that value.
    is_replaced = kind_.reads && theirs.writes != 0 && kind_.update != AccessKind::Update::combine;
  } else {
    const bool is_released =
        distance != Distance::other_operation && clock_->has_received(mine.thread, theirs, false);
    if (!is_released || (needs_acquire(mine.thread, distance) &&
                         !clock_->has_received(mine.thread, theirs, true))) {
      return reports_.add({&region_, region_.base + position, mine, theirs, distance, is_released});
    }
  }
  if (is_replaced && (theirs.bytes & ~mine.bytes) == 0) shadow_.set_word(layer, word, {});
}

inline void Visit::touch_word(std::size_t position, Stamp mine, bool changes) {
  Line& line = shadow_.line_at(position);
  const std::size_t word = position / 4 % words_per_line;
  const bool is_plain_write = mine.writes != 0 && !mine.is_atomic();
  // A store that leaves the word as it was does no harm.
  if (changes || !is_plain_write) {
    if (line.write.summary.time >= unsettled_) check(line.write, position, mine);
    for (Layer& layer : line.others) {
      if (layer.summary.time >= unsettled_ && (layer.summary.writes | mine.writes) != 0)
        check(layer, position, mine);
    }
  }
  if (!is_plain_write) return keep_among_others(line, word, mine);
  if (mine.bytes != 0xf) {
    const Stamp displaced = line.write.at(word);
    if (displaced.time == mine.time && displaced.thread == mine.thread) {
      mine.bytes |= displaced.bytes;
    } else if (displaced.time >= unsettled_ && (displaced.bytes & ~mine.bytes) != 0) {
      keep_among_others(line, word, displaced);
    }
  }
  shadow_.set_word(line.write, word, mine);
}

inline void Visit::touch_bytes(std::size_t position, std::size_t bytes, int thread, bool changes) {
  Stamp mine = stamp_;
  mine.thread = thread;
  for (const std::size_t end = position + bytes; position < end; position += 4 - position % 4) {
    mine.bytes = ((1U << std::min<std::size_t>(end - position, 4)) - 1) << position % 4;
    touch_word(position, mine, changes);
  }
}

void Visit::by_warp(const Access& access) {
  Lanes left = access.lanes;
  if (access.pattern == Access::Pattern::uniform && (!kind_.writes || stamp_.is_atomic())) {
    left = lane_bit[first_of(left)] | lane_bit[last_of(left)];
  } else if (access.pattern == Access::Pattern::contiguous && access.width >= 4 &&
             stamp_.strength == Strength::weak) {
    Stamp mine = stamp_;
    mine.bytes = std::countr_zero(access.width / 4);
    const int per_line = warp_size >> mine.bytes;
    const int first = first_of(left);
    const auto skipped = static_cast<int>(-access.position(first) % line_bytes / access.width);
    for (int lane = first + skipped; lane + per_line <= last_of(access.lanes) + 1;
         lane += per_line) {
      mine.thread = access.by.thread(lane);
      if (touch_line(access.position(lane), mine))
        left &= ~(all_lanes >> (warp_size - per_line) << lane);
    }
  }
  for (const int lane : EachLane{left}) {
    touch_bytes(access.position(lane), access.width, access.by.thread(lane),
                has(access.changed, lane));
  }
}

void Visit::by_one(std::size_t position, std::size_t bytes) {
  Stamp whole = stamp_;
  whole.bytes = one_thread_has_the_line;
  while (bytes > 0) {
    const std::size_t here = std::min(bytes, line_bytes - position % line_bytes);
    if (here < line_bytes || !touch_line(position, whole)) touch_bytes(position, here, 0, true);
    position += here;
    bytes -= here;
  }
}

}  // namespace sim
