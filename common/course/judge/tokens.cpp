#include "common/course/judge/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace tool {
namespace {

using Text = std::string_view;

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

bool is_word_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

// Each of these gives the length of the construct at the start of `text`.

std::size_t through(Text text, Text end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == Text::npos ? text.size() : found + end.size();
}

std::size_t quoted(Text text) {
  std::size_t i = 1;
  while (i < text.size() && text[i] != text[0] && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
  return std::min(i + 1, text.size());
}

std::size_t number(Text text) {
  std::size_t i = 1;
  while (i < text.size() && (is_word_character(text[i]) || text[i] == '.' || text[i] == '\'')) ++i;
  return i;
}

std::size_t word_or_raw_string(Text text) {
  const std::size_t size = std::ranges::find_if_not(text, is_word_character) - text.begin();
  constexpr std::array<Text, 5> raw_prefixes{"R\"", "LR\"", "uR\"", "UR\"", "u8R\""};
  if (std::ranges::count(raw_prefixes, text.substr(0, size + 1)) == 0) return size;
  const std::size_t open = text.find('(');
  return through(text, fmt::format("){}\"", text.substr(size + 1, open - size - 1)), open);
}

std::size_t token(Text text) {
  if (text.empty()) return 0;
  if (text[0] == '"' || text[0] == '\'') return quoted(text);
  if (is_digit(text[0])) return number(text);
  if (is_word_character(text[0])) return word_or_raw_string(text);
  return text.starts_with("::") ? 2 : 1;
}

std::size_t gap(Text text) {
  if (text.starts_with("/*")) return through(text, "*/", 2);
  if (text.starts_with("//") || text.starts_with('#')) return through(text, "\n", 1);
  return !text.empty() && std::isspace(static_cast<unsigned char>(text[0])) != 0 ? 1 : 0;
}

// A line marker reads: # 12 "file" 1 3.
void follow_line_marker(Text marker, Token& position) {
  const std::size_t open = marker.find('"');
  const std::size_t close = marker.rfind('"');
  std::from_chars(marker.data() + 2, marker.data() + marker.size(), position.line);
  if (open == close) return;
  position.file = marker.substr(open + 1, close - open - 1);
}

}  // namespace

std::vector<Token> tokenize(Text source, const std::function<bool(Text)>& is_wanted) {
  std::vector<Token> tokens;
  Token next;
  do {
    std::size_t skipped = 0;
    while (const std::size_t size = gap(source.substr(skipped))) {
      const Text piece = source.substr(skipped, size);
      next.line += static_cast<int>(std::ranges::count(piece, '\n'));
      skipped += size;
      if (!piece.starts_with("# ") || size <= 2 || !is_digit(piece[2])) continue;
      follow_line_marker(piece, next);
      if (is_wanted && !is_wanted(next.file))
        skipped = std::min(source.find("\n# ", skipped - 1), source.size() - 1) + 1;
    }
    source.remove_prefix(skipped);
    next.text = source.substr(0, token(source));
    source.remove_prefix(next.text.size());
    tokens.push_back(next);
    next.line += static_cast<int>(std::ranges::count(next.text, '\n'));
  } while (!next.text.empty());
  return tokens;
}

}  // namespace tool
