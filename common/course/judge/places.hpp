// From the places in a running program's events to lines of its source.
#pragma once

#include <functional>
#include <optional>

#include "common/course/judge/result.hpp"
#include "common/simulator/include/event_file.hpp"
#include "common/support/source_lines.hpp"

namespace tool {

// Nothing if the file has no such line. `shown` is what the report calls the file.
std::optional<Location> read_location(const Path& file, int line, const std::string& shown);

// Gives a location for a line of the user's own, and nothing for any other.
using Locator = std::function<std::optional<Location>(const Path& file, int line)>;

// The user's lines in a trace, innermost first: those in the kernel, or else those on the host.
std::vector<Location> users_calls(const Path& program, const sim::CallStack& trace,
                                  const Locator& locator);

// The innermost of the user's lines in each trace, with no place twice. A line of a small wrapper
// is followed by the line that calls it.
std::vector<Location> locate_all(const Path& program, const std::vector<sim::CallStack>& traces,
                                 const Locator& locator);

}  // namespace tool
