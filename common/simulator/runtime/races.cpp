#include "common/simulator/runtime/races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

namespace sim {
namespace {

struct Conflict {
  const Region* region;
  char* word;
  Access mine;
  bool i_write;
  Access theirs;
  bool they_wrote;
  bool i_update = false;  // this thread read the word first, as in +=
  std::uint32_t value_before = 0;
};

// A write that leaves the word as it was does no harm, but the hook runs before the write.
SIM_STATE std::vector<Conflict> unfinished_writes;
// A plain read among atomics is harmless as the first guess of a compare-and-swap loop.
SIM_STATE std::vector<Conflict> possible_guesses;

std::uint32_t value_of(const char* word) {
  std::uint32_t value = 0;
  std::memcpy(&value, word, sizeof value);
  return value;
}

void report_race(const Conflict& conflict) {
  const auto& [region, word, mine, i_write, theirs, they_wrote, i_update, value] = conflict;
  if (!first_time("race", mine.place)) return;
  const std::string element = region->spell(word + std::countr_zero(mine.bytes), 1);
  const char* my_verb = i_write ? "writes" : "reads";
  const char* their_verb = they_wrote ? "writes" : "reads";
  const OperationInfo& operation = operation_at(mine.time);
  const auto between_threads = [&](const char* kind, const char* lacking) {
    report({Severity::hazard, kind,
            fmt::format("{} {} {}, and {} {} it, {}", who(mine.thread), my_verb, element,
                        who(theirs.thread, theirs.time), their_verb, lacking),
            mine.place.trace(), theirs.place.trace()});
  };

  switch (distance_to(theirs)) {
    case Distance::same_warp:
      return between_threads(region->space == Space::shared ? "race-in-warp" : "race-in-global",
                             "with no barrier in between");
    case Distance::same_block:
      return between_threads(region->space == Space::shared ? "race-in-block" : "race-in-global",
                             "with no barrier in between");
    case Distance::other_block:
      if (mine.block_scope || theirs.block_scope) {
        return between_threads("race-between-blocks",
                               "but a _block atomic is no atomic to other blocks");
      }
      return between_threads("race-between-blocks", "and blocks run in any order");
    case Distance::other_operation:
      return report({Severity::hazard, "race-between-streams",
                     fmt::format("{} {} {}, and {} {} it on another stream; neither waits for the "
                                 "other",
                                 operation.name, my_verb, element, operation_at(theirs.time).name,
                                 their_verb),
                     operation.origin, operation_at(theirs.time).origin});
    case Distance::host:
      return report({Severity::hazard, "missing-synchronisation",
                     fmt::format("host code {} {} without waiting for {}, which {} it", their_verb,
                                 element, operation.name, my_verb),
                     theirs.place.trace(), operation.origin});
  }
}

void settle_writes() {
  for (const Conflict& conflict : unfinished_writes) {
    if (value_of(conflict.word) == conflict.value_before) continue;
    report_race(conflict);
    // Threads here take turns, so a racing += would still add up. On a GPU the other's store can
    // land last, and wipe this one out.
    if (conflict.i_update && conflict.they_wrote) {
      std::memcpy(conflict.word, &conflict.value_before, sizeof conflict.value_before);
    }
  }
  unfinished_writes.clear();
}

void weigh(Conflict conflict) {
  const bool between_threads = distance_to(conflict.theirs) <= Distance::other_block;
  if (between_threads && conflict.i_write && !conflict.mine.atomic) {
    conflict.value_before = value_of(conflict.word);
    unfinished_writes.push_back(conflict);
  } else if (between_threads && !conflict.i_write && conflict.theirs.atomic) {
    possible_guesses.push_back(conflict);
  } else {
    report_race(conflict);
  }
}

bool is_mine(const Access& access) { return access.thread == actor && access.time >= block_start; }

void forgive_guess(History& history, const char* word) {
  std::erase_if(possible_guesses, [&](const Conflict& guess) { return guess.word == word; });
  for (Access& read : history.reads) {
    if (is_mine(read)) read = {};
  }
}

// Threads may signal through a volatile word of global memory: one polls it, and another sets it
// after a fence.
bool counts_as_atomic(Mode mode, const Region& region) {
  if (reads(mode) && writes(mode)) return true;
  if (region.space == Space::shared || actor < 0) return false;
  return mode == Mode::volatile_read || (mode == Mode::volatile_write && has_fenced());
}

bool are_atomic_together(const Access& mine, const Access& theirs) {
  if (!mine.atomic || !theirs.atomic) return false;
  return (!mine.block_scope && !theirs.block_scope) || theirs.time >= block_start;
}

}  // namespace

bool record_access(Region& region, char* address, std::size_t bytes, Mode mode, Place place) {
  const bool writing = writes(mode);
  if (writing) settle_writes();
  Access mine{.time = now, .place = place, .thread = static_cast<std::int16_t>(actor)};
  mine.atomic = counts_as_atomic(mode, region);
  mine.block_scope = mode == Mode::block_atomic || mode == Mode::block_compare_and_swap;
  bool initialised = region.starts_initialised;

  const char* end = address + bytes;
  for (char* word = address - (address - region.allocation) % 4; word < end; word += 4) {
    History& history = region.history_of(word);
    if (region.space == Space::shared && history.write.time < block_start) {
      // Each block gets new shared memory.
      history = {.write = {.time = block_start}, .reads = {}};
      poison(word, 4);
    }
    if (mode == Mode::compare_and_swap || mode == Mode::block_compare_and_swap)
      forgive_guess(history, word);
    mine.bytes = (0xf << std::max<std::ptrdiff_t>(address - word, 0)) &
                 (0xf >> std::max<std::ptrdiff_t>(word + 4 - end, 0)) & 0xf;
    initialised = initialised || (history.write.initialised & mine.bytes) != 0;

    const auto check = [&](const Access& theirs, bool they_wrote) {
      if ((theirs.bytes & mine.bytes) == 0 || are_atomic_together(mine, theirs)) return;
      if (happens_before(theirs)) return;
      const bool updating = writing && std::ranges::any_of(history.reads, is_mine);
      weigh({&region, word, mine, writing, theirs, they_wrote, updating});
    };
    check(history.write, true);
    if (writing) {
      for (const Access& read : history.reads) check(read, false);
      mine.initialised = history.write.initialised | mine.bytes;
      history.write = mine;
    } else {
      // Of many unordered reads, two by different threads are enough to catch any later write.
      const bool superseded = history.reads[0].time == 0 || happens_before(history.reads[0]);
      history.reads[superseded ? 0 : 1] = mine;
    }
  }
  if (mine.atomic) signal_other_threads();
  return initialised;
}

void settle_races() {
  settle_writes();
  for (const Conflict& conflict : possible_guesses) report_race(conflict);
  possible_guesses.clear();
}

}  // namespace sim
