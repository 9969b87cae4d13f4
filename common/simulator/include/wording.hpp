// Phrases that several observers' reports have in common.
#pragma once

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

inline std::string note_on_fragment(const AccessKind& kind) {
  return kind.is_fragment
             ? ".\nA fragment takes a whole tile: check its pointer, order and leading dimension"
             : "";
}

}  // namespace sim
