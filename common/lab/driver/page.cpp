#include "common/lab/driver/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "common/support/excerpts.hpp"

namespace lab {
namespace {

constexpr std::size_t line_width = 100;

// In characters: the later bytes of a UTF-8 sequence take no room.
std::size_t width_of(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::vector<std::string> wrapped(const std::string& text, std::size_t width) {
  std::vector<std::string> lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (!lines.empty() && width_of(lines.back() + word) < width) {
      lines.back() += " " + word;
    } else {
      lines.push_back(word);
    }
  }
  return lines;
}

// Keeps text from being read as Markdown, as HTML or as a command of Doxygen's.
std::string escaped(const std::string& text) {
  static const std::regex special(R"([\\<>&|@#*`\[])");
  return std::regex_replace(sys::printable(text), special, R"(\$&)");
}

// Headers are folded to the width of their figures, so that wide tables fit a terminal.
std::vector<Cells> with_folded_header(const std::vector<Cells>& rows) {
  std::vector<Cells> folded;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    std::size_t width = 10;
    for (std::size_t i = 1; i < rows.size(); ++i)
      width = std::max(width, width_of(rows[i][column]));
    const Cells lines = wrapped(rows[0][column], width);
    while (folded.size() < lines.size()) folded.emplace(folded.begin(), rows[0].size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      folded[folded.size() - lines.size() + i][column] = lines[i];
    }
  }
  folded.insert(folded.end(), rows.begin() + 1, rows.end());
  return folded;
}

}  // namespace

void Page::add_paragraph(const std::string& text) {
  if (text.empty()) return;
  text_ += sys::printable(fmt::format("{}\n\n", fmt::join(wrapped(text, line_width), "\n")));
  markdown_ += escaped(text) + "\n\n";
}

void Page::add_verbatim(const std::vector<std::string>& lines) {
  if (lines.empty()) return;
  const std::string block = sys::printable(fmt::format("    {}\n\n", fmt::join(lines, "\n    ")));
  text_ += block;
  markdown_ += block;
}

void Page::add_table(const std::vector<Cells>& rows, std::size_t text_columns) {
  if (rows.size() < 2) return;
  const std::vector<Cells> shown = with_folded_header(rows);
  std::vector<std::size_t> widths(rows[0].size());
  for (const Cells& row : shown) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], width_of(row[k]));
  }
  for (const Cells& row : shown) {
    std::string line;
    for (std::size_t k = 0; k < row.size(); ++k) {
      const std::string gap(widths[k] - width_of(row[k]), ' ');
      line += "  " + (k < text_columns ? row[k] + gap : gap + row[k]);
    }
    text_ += sys::printable(line.erase(line.find_last_not_of(' ') + 1)) + "\n";
  }
  text_ += "\n";

  for (const Cells& row : rows) {
    for (const std::string& text : row) markdown_ += "| " + escaped(text) + " ";
    markdown_ += "|\n";
    if (&row != &rows[0]) continue;
    for (std::size_t k = 0; k < row.size(); ++k) markdown_ += k < text_columns ? "|---" : "|--:";
    markdown_ += "|\n";
  }
  markdown_ += "\n";
}

}  // namespace lab
