#include "common/course/judge/places.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include "common/course/judge/wrappers.hpp"

namespace tool {
namespace {

// The copy that the compiler writes for a struct counts as the struct's first line, but the place
// to look is its caller.
bool begins_a_type(const std::string& code) {
  static const std::regex head(
      R"((template\s*<.*>\s*|typedef\s+)?(struct|class|union)\b[^=;]*(\{.*)?)");
  return std::regex_match(code.substr(0, 200), head);
}

void add_users_lines(const auto& lines, const Locator& locator, std::vector<Location>& found) {
  for (const auto& [file, line] : lines) {
    const auto location = locator(file, line);
    if (location && !begins_a_type(location->code) && std::ranges::count(found, *location) == 0)
      found.push_back(*location);
  }
}

bool is_in_wrapper(const Location& location) {
  return is_regular_file(Path(location.file)) &&
         tool::is_in_wrapper(sys::read_file(location.file), location.line);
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

std::vector<Location> users_calls(const Path& program, const sim::CallStack& trace,
                                  const Locator& locator) {
  std::vector<Location> calls;
  add_users_lines(trace.lines, locator, calls);
  if (!calls.empty()) return calls;
  for (const auto& [library, addresses] : trace.host)
    add_users_lines(sys::source_lines(library.empty() ? program : Path(library), addresses),
                    locator, calls);
  return calls;
}

std::vector<Location> locate_all(const Path& program, const std::vector<sim::CallStack>& traces,
                                 const Locator& locator) {
  constexpr std::size_t most_call_sites = 2;
  std::vector<Location> locations;
  std::vector<std::vector<Location>> places;
  for (const sim::CallStack& trace : traces) {
    std::vector<Location> place = users_calls(program, trace, locator);
    std::size_t kept = 1;
    for (; kept < place.size() && kept <= most_call_sites && is_in_wrapper(place[kept - 1]); ++kept)
      place[kept].is_call_site = true;
    place.resize(std::min(kept, place.size()));
    if (std::ranges::count(places, place) > 0) continue;
    places.push_back(place);
    locations.insert(locations.end(), place.begin(), place.end());
  }
  return locations;
}

}  // namespace tool
