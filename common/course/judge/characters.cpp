#include "common/course/judge/characters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/course/judge/places.hpp"

namespace tool {
namespace {

struct Lookalike {
  std::string_view character;
  const char* name;
  const char* remedy;
};

constexpr const char* plain_space = "Type a plain space in its place";
constexpr const char* plain_quote = "Type a straight quote in its place";
constexpr const char* plain_minus = "Type a plain - in its place";

constexpr std::array lookalikes{
    Lookalike{"\u00a0", "a no-break space (U+00A0)", plain_space},
    Lookalike{"\u202f", "a narrow no-break space (U+202F)", plain_space},
    Lookalike{"\u3000", "an ideographic space (U+3000)", plain_space},
    Lookalike{"\u200b", "a zero-width space (U+200B)", "Delete it"},
    Lookalike{"\u201c", "a curly quote (U+201C)", plain_quote},
    Lookalike{"\u201d", "a curly quote (U+201D)", plain_quote},
    Lookalike{"\u2018", "a curly quote (U+2018)", plain_quote},
    Lookalike{"\u2019", "a curly quote (U+2019)", plain_quote},
    Lookalike{"\u2013", "an en dash (U+2013)", plain_minus},
    Lookalike{"\u2014", "an em dash (U+2014)", plain_minus},
    Lookalike{"\u2212", "a minus sign (U+2212)", plain_minus},
    Lookalike{"\uff1b", "a full-width semicolon (U+FF1B)", "Type a plain ; in its place"},
};

}  // namespace

std::string stray_character(const sys::Path& file, const std::string& name, int line) {
  if (!is_regular_file(file)) return "";
  const std::string text = sys::read_file(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
      (text.size() > 1 && (text[0] == 0 || text[1] == 0))) {
    return name + " is saved as UTF-16, which the compiler cannot read. Save it as UTF-8.";
  }
  const std::optional<Location> location = read_location(file, line, name);
  if (!location) return "";
  const std::string& code = location->code;
  const std::string_view statement = std::string_view(code).substr(0, code.find("//"));
  for (const auto& [character, description, remedy] : lookalikes) {
    const std::size_t at = statement.find(character);
    // It is harmless between straight quotes.
    if (at == std::string::npos || std::count(code.begin(), code.begin() + at, '"') % 2 == 1)
      continue;
    return fmt::format("{}:{}   {}\nThis line has {} {}. {}.", name, line, code, description,
                       at == 0 ? "at its start" : fmt::format("after '{}'", code.substr(0, at)),
                       remedy);
  }
  return "";
}

}  // namespace tool
