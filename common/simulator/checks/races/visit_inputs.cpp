// The quick way for narrow, scattered reads of an input that many blocks read.
#include "common/simulator/checks/races/visit.hpp"

namespace sim {

// Takes one lane after another, for as long as another block has read its word first.
// Returns the lanes that are left.
Lanes Visit::read_words_after_other_blocks(const Access& access, Lanes left) {
  const Stamp first_lane = stamp_.plus(access.by.thread(0));
  const std::uint32_t bytes = (1U << access.width) - 1;
  const Address base = access.region->base;
  const Address* addresses = access.addresses;
  while (left != 0) {
    const std::size_t start = (addresses[first_of(left)] - base) / line_bytes * line_bytes;
    Line& line = shadow_.line_at(start);
    if (line.others[1].summary.bytes != Layer::by_word || !is_only_read(line)) break;
    const Layer first = line.others[0];
    Stamps& seconds = *line.others[1].words;
    do {
      const int lane = first_of(left);
      const std::size_t byte = addresses[lane] - base - start;
      if (byte >= line_bytes) break;
      if (!is_of_other_block(first.at(byte / 4).time)) return left;
      seconds[byte / 4] = first_lane.plus(lane, bytes << byte % 4);
      Shadow::summarise(line.others[1], first_lane);
      left &= left - 1;
    } while (left != 0);
  }
  return left;
}

}  // namespace sim
