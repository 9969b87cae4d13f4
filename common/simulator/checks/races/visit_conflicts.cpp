// Whether two accesses to one word, of which at least one writes, are a race.
#include "common/simulator/checks/races/visit.hpp"

namespace sim {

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

// A write that may not come first is left to be reported as a race.
void Visit::find_stale_reads(const Access& access) {
  for (const int lane : EachLane{access.lanes}) {
    const std::size_t start = access.position(lane);
    for (std::size_t position = start; position < start + access.width; position += 4) {
      const Line& line = shadow_.line_at(position);
      const Stamp mine = stamp_.plus(access.by.thread(lane),
                                     ((1U << std::min(access.width, 4U)) - 1) << position % 4);
      for (const Layer* layer : {&line.write, &line.others[0], &line.others[1]}) {
        const Stamp theirs = layer->at(position / 4 % words_per_line);
        if (theirs.time < unsettled_ || !mine.conflicts_with(theirs) ||
            timeline_.owner(theirs.time).operation != timeline_.running())
          continue;
        const Distance distance = distance_to(theirs, mine.thread);
        if (distance == Distance::before || clock_->has_received(mine.thread, theirs, false))
          reports_.add_stale_read({&region_, region_.base + position, mine, theirs, distance});
      }
    }
  }
}

void Visit::check(Layer& layer, std::size_t position, Stamp mine) {
  const std::size_t word = position / 4 % words_per_line;
  const Stamp theirs = layer.at(word);
  if (!mine.conflicts_with(theirs)) return;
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

}  // namespace sim
