#include "common/simulator/checks/races/visit.hpp"

#include <algorithm>

namespace sim {
namespace {

constexpr std::uint32_t one_thread_has_the_line = 5;

// Whether `count` lanes, from this one on, touch neighbouring bytes.
bool are_neighbours(const Access& access, int lane, int count) {
  if (count == 1) return true;
  const Lanes wanted = (Lanes{1} << count) - 1;
  if ((access.lanes >> lane & wanted) != wanted) return false;
  for (int i = 1; i < count && access.pattern != Access::Pattern::contiguous; ++i) {
    if (access.addresses[lane + i] != access.addresses[lane] + i * access.width) return false;
  }
  return true;
}

}  // namespace

// Keeps the two that are furthest apart: a later write is unlikely to come after both and not all.
template <typename Set>
[[gnu::always_inline]] inline void Visit::keep_among_others(Line& line, std::size_t word,
                                                            Stamp mine, Set set) {
  const auto may_go = [&](Stamp theirs) {
    return theirs.writes <= mine.writes || theirs.time < unsettled_;
  };
  const Stamp first = line.others[0].at(word);
  const Distance distance = distance_to(first, mine.thread);
  const bool is_covered = first.time < unsettled_ || (first.bytes & ~mine.bytes) == 0;
  if (distance == Distance::before && may_go(first) && is_covered) return set(line.others[0], mine);
  const Stamp second = line.others[1].at(word);
  if (may_go(second) && distance >= distance_to(second, mine.thread)) set(line.others[1], mine);
}

template <typename Set>
[[gnu::always_inline]] inline void Visit::record(Line& line, std::size_t word, Stamp mine,
                                                 Set set) {
  if (mine.writes == 0 || mine.is_atomic()) return keep_among_others(line, word, mine, set);
  if (mine.bytes != 0xf) {
    const Stamp displaced = line.write.at(word);
    if (displaced.time == mine.time && displaced.thread == mine.thread) {
      mine.bytes |= displaced.bytes;
    } else if (displaced.time >= unsettled_ && (displaced.bytes & ~mine.bytes) != 0) {
      keep_among_others(line, word, displaced, set);
    }
  }
  set(line.write, mine);
}

// Whether each word of the pack stands to this access as its first word does.
inline bool Visit::is_alike(const Layer& layer, std::size_t word, int thread, int log_width) const {
  const Stamp first = layer.at(word);
  const bool lanes_are_alike =
      log_width == log_of_pack_bytes || !clock_->has_synchronised_part_of_warp();
  if (layer.summary.bytes == Layer::by_word) {
    for (std::size_t i = 1; i < words_per_pack; ++i) {
      const Stamp other = layer.at(word + i);
      if (std::max(first.time, other.time) < unsettled_) continue;
      if (!lanes_are_alike || other != within_pack(first, i, log_width)) return false;
    }
    return true;
  }
  if (first.time < unsettled_ || (layer.log_width_at(word) == log_width && lanes_are_alike))
    return true;
  // A write to part of a word moves the stamp that it displaces, which would lose its width.
  if (kind_.writes && log_width < 2) return false;
  // Seen from another warp, all of a pack's threads are equally far.
  return (first.thread ^ thread) >= warp_size ||
         distance_to(first, first.thread ^ warp_size) != Distance::same_block;
}

// For a plain access to a whole pack, by neighbouring threads from `thread` on. It leaves the same
// stamps as touch_word() would. False if the words differ, or if there may be a race.
inline bool Visit::touch_pack(std::size_t position, int thread, int log_width) {
  Line& line = shadow_.line_at(position);
  const std::size_t word = position / 4 % words_per_line;
  const int width = std::min(1 << log_width, 4);
  const auto stamp_at = [&](int byte) {
    return stamp_.plus(thread + (byte >> log_width), ((1U << width) - 1) << byte);
  };
  if (may_follow_other_blocks_ && line.others[0].summary.bytes != Layer::by_word &&
      is_only_read(line) && is_of_other_block(line.others[0].at(word).time)) {
    shadow_.set_pack(line.others[1], word, stamp_at(4 - width), log_width);
    return true;
  }
  for (const Layer* layer : {&line.write, &line.others[0], &line.others[1]}) {
    if (layer->summary.time < unsettled_) continue;
    if (!is_alike(*layer, word, thread, log_width)) return false;
    if ((layer->summary.writes | stamp_.writes) == 0) continue;
    const Stamp theirs = layer->at(word);
    for (int byte = 0; byte < 4; byte += width) {
      const Stamp mine = stamp_at(byte);
      if (mine.conflicts_with(theirs) && distance_to(theirs, mine.thread) != Distance::before)
        return false;
    }
  }
  for (int byte = 0; byte < 4; byte += width) {
    record(line, word, stamp_at(byte),
           [&](Layer& layer, Stamp stamp) { shadow_.set_pack(layer, word, stamp, log_width); });
  }
  return true;
}

void Visit::touch_word(std::size_t position, Stamp mine, bool changes) {
  Line& line = shadow_.line_at(position);
  const std::size_t word = position / 4 % words_per_line;
  // A store that leaves the word as it was does no harm.
  if (changes || mine.writes == 0 || mine.is_atomic()) {
    if (line.write.summary.time >= unsettled_) check(line.write, position, mine);
    for (Layer& layer : line.others) {
      if (layer.summary.time >= unsettled_ && (layer.summary.writes | mine.writes) != 0)
        check(layer, position, mine);
    }
  }
  record(line, word, mine,
         [&](Layer& layer, Stamp stamp) { shadow_.set_word(layer, word, stamp); });
}

inline void Visit::touch_bytes(std::size_t position, std::size_t bytes, int thread, bool changes) {
  for (const std::size_t end = position + bytes; position < end; position += 4 - position % 4) {
    const std::size_t here = std::min(end - position, 4 - position % 4);
    touch_word(position, stamp_.plus(thread, ((1U << here) - 1) << position % 4), changes);
  }
}

void Visit::by_warp(const Access& access) {
  Lanes left = access.lanes;
  if (access.pattern == Access::Pattern::uniform && (!kind_.writes || stamp_.is_atomic())) {
    left = lane_bit[first_of(left)] | lane_bit[last_of(left)];
  } else if (access.pattern == Access::Pattern::contiguous && access.width >= 4 &&
             stamp_.strength == Strength::weak) {
    left &= ~touch_lines(access);
  }
  if (may_follow_other_blocks_ && access.width <= 4)
    left = read_words_after_other_blocks(access, left);
  const int log_width = std::countr_zero(access.width);
  const int per_pack = stamp_.strength == Strength::weak ? pack_bytes >> log_width : 0;
  while (left != 0) {
    const int lane = first_of(left);
    const std::size_t position = access.position(lane);
    if (per_pack != 0 && position % pack_bytes == 0 && are_neighbours(access, lane, per_pack) &&
        touch_pack(position, access.by.thread(lane), log_width)) {
      left &= ~(((Lanes{1} << per_pack) - 1) << lane);
    } else {
      touch_bytes(position, access.width, access.by.thread(lane), has(access.changed, lane));
      left &= left - 1;
    }
  }
}

void Visit::by_one(std::size_t position, std::size_t bytes, int thread) {
  const Stamp whole = stamp_.plus(thread, one_thread_has_the_line);
  while (bytes > 0) {
    const std::size_t here = std::min(bytes, line_bytes - position % line_bytes);
    if (here < line_bytes || stamp_.is_atomic() || !touch_line(position, whole))
      touch_bytes(position, here, thread, true);
    position += here;
    bytes -= here;
  }
}

// One thread has all the lanes' pieces, so neighbours are joined.
void Visit::by_bulk_copy(const Access& access) {
  std::size_t start = 0;
  std::size_t end = 0;
  for (const int lane : EachLane{access.lanes}) {
    if (access.position(lane) != end) {
      by_one(start, end - start, access.by.thread(0));
      start = end = access.position(lane);
    }
    end += access.width;
  }
  by_one(start, end - start, access.by.thread(0));
}

}  // namespace sim
