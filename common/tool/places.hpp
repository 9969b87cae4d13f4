// From the places in a running program's events to lines of its source.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "common/support/source_lines.hpp"
#include "common/tool/result.hpp"

namespace tool {

// Innermost call first: in a kernel, and then on the host.
struct CallStack {
  // Calls in a row that are in one file of machine code.
  struct HostCalls {
    Path library;  // empty for the program
    std::vector<std::uintptr_t> addresses = {};
  };

  std::vector<sys::SourceLine> lines;
  std::vector<HostCalls> host;

  bool empty() const { return lines.empty() && host.empty(); }
};

std::vector<CallStack> places_in(const nlohmann::json& event);

// Nothing if the file has no such line. `shown` is what the report calls the file.
std::optional<Location> read_location(const Path& file, int line, const std::string& shown);

// Gives a location for a line of the user's own, and nothing for any other.
using Locator = std::function<std::optional<Location>(const Path& file, int line)>;

// The innermost of the user's lines in each trace, with no line twice.
std::vector<Location> locate_all(const Path& program, const std::vector<CallStack>& traces,
                                 const Locator& locator);

}  // namespace tool
