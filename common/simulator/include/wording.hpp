// The words of reports: phrases that several checks have in common, and a diagnostic's message.
#pragma once

#include "common/simulator/include/diagnostic.hpp"
#include "common/simulator/include/observer.hpp"

namespace sim {

inline constexpr const char* host_code = "host code";

inline std::string verb_for(const AccessKind& kind) {
  return !kind.writes ? "reads" : kind.reads ? "updates" : "writes";
}

// "thread 1 of block 0 reads a[1]"
inline std::string account_of(const std::string& who, const AccessKind& kind, const Region& region,
                              Address address, std::size_t bytes) {
  return who + ' ' + verb_for(kind) + ' ' + region.spell(address, bytes);
}

inline const char* sentence_for(Note note) {
  switch (note) {
    case Note::none:
      break;
    case Note::graph_keeps_pointers:
      return "A graph keeps the pointers that it was recorded with";
    case Note::pack_ends_outside:
      return "The pack starts inside, but its last element must exist too";
    case Note::fragment_takes_tile:
      return "A fragment takes a whole tile: check its pointer, order and leading dimension";
    case Note::copy_on_other_stream:
      return "That is on another stream, and may return before its bytes arrive";
    case Note::nothing_is_shared:
      return "It has passed a barrier, but used nothing __shared__.\n"
             "Without that word, each thread has an array of its own";
    case Note::flag_is_plain:
      return "If the read waits for a flag, it must be volatile or atomic";
    case Note::lock_lacks_fences:
      return "If a lock or a ticket is to order them, it needs a __threadfence() on each side";
    case Note::copy_is_in_flight:
      return "An asynchronous copy may write at any time from its start until its thread has "
             "waited for it";
  }
  return "";
}

inline std::string message_of(const Diagnostic& diagnostic) {
  return diagnostic.note == Note::none ? diagnostic.text
                                       : diagnostic.text + ".\n" + sentence_for(diagnostic.note);
}

}  // namespace sim
