#include "common/course/judge/places.hpp"

#include <algorithm>
#include <regex>
#include <utility>

namespace tool {
namespace {

// The copy that the compiler writes for a struct counts as the struct's first line, but the place
// to look is its caller.
bool begins_a_type(const std::string& code) {
  static const std::regex head(
      R"((template\s*<.*>\s*|typedef\s+)?(struct|class|union)\b[^=;]*(\{.*)?)");
  return std::regex_match(code.substr(0, 200), head);
}

std::optional<Location> locate_first(const auto& lines, const Locator& locator) {
  for (const auto& [file, line] : lines) {
    auto location = locator(file, line);
    if (location && !begins_a_type(location->code)) return location;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Location> read_location(const Path& file, int line, const std::string& shown) {
  if (!is_regular_file(file)) return std::nullopt;
  const std::vector<std::string> lines = sys::lines_of(sys::read_file(file));
  if (line < 1 || std::cmp_greater(line, lines.size())) return std::nullopt;
  std::string code = sys::trimmed(lines[line - 1]);
  // All of a macro counts as its first line, which may hold only the macro's name.
  if (code.ends_with('(') && std::cmp_less(line, lines.size())) code += sys::trimmed(lines[line]);
  return Location{shown, line, code};
}

std::vector<Location> locate_all(const Path& program, const std::vector<sim::CallStack>& traces,
                                 const Locator& locator) {
  std::vector<Location> locations;
  for (const sim::CallStack& trace : traces) {
    std::optional<Location> location = locate_first(trace.lines, locator);
    for (const auto& [library, addresses] : trace.host) {
      if (!location)
        location = locate_first(
            sys::source_lines(library.empty() ? program : Path(library), addresses), locator);
    }
    if (location && std::ranges::count(locations, *location) == 0) locations.push_back(*location);
  }
  return locations;
}

}  // namespace tool
