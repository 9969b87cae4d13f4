// Visits to whole lines, for which one stamp stands.
#include "common/simulator/checks/races/visit.hpp"

namespace sim {

// Where the words differ in their distance, this says same_warp.
Distance Visit::distance_to_line(const Layer& layer, Stamp mine) const {
  if (layer.summary.time < unsettled_) return Distance::before;
  if (layer.is_split()) return Distance::same_warp;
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

// For a contiguous access of a word or more for each lane. Returns the lanes that are done.
Lanes Visit::touch_lines(const Access& access) {
  const int log_words = std::countr_zero(access.width / 4);
  const int per_line = warp_size >> log_words;
  const int first = first_of(access.lanes);
  const auto skipped = static_cast<int>(-access.position(first) % line_bytes / 4 >> log_words);
  Lanes done = 0;
  for (int lane = first + skipped; lane + per_line <= last_of(access.lanes) + 1; lane += per_line) {
    if (touch_line(access.position(lane), stamp_.plus(access.by.thread(lane), log_words)))
      done |= all_lanes >> (warp_size - per_line) << lane;
  }
  return done;
}

}  // namespace sim
