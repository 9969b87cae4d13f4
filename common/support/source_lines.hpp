// From addresses in a program to lines of its source.
#pragma once

#include <cstdint>
#include <vector>

#include "common/support/files.hpp"

namespace sys {

inline Path& addr2line() {
  static Path program = "addr2line";
  return program;
}

struct SourceLine {
  Path file;
  int line = 0;

  bool operator==(const SourceLine&) const = default;
};

// The lines behind `addresses`, in order. An address in inlined code gives the callers too.
std::vector<SourceLine> source_lines(const Path& program,
                                     const std::vector<std::uintptr_t>& addresses);

}  // namespace sys
