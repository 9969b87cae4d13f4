#include "common/lab/sheet/sheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace lab {
namespace {

using Cells = std::vector<std::string>;

constexpr const char* format_line = "# format,1";

std::optional<double> as_number(const std::string& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string encoded(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  // A spreadsheet would take these for the start of a formula. The apostrophe says "text".
  if (text.find_first_of("=+-@'") == 0 && !as_number(text)) text.insert(0, "'");
  if (text.find_first_of(",\"") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

Cells decoded(const std::string& line) {
  Cells cells(1);
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"' && quoted && line[i + 1] == '"') {
      cells.back() += line[++i];
    } else if (line[i] == '"') {
      quoted = !quoted;
    } else if (line[i] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[i];
    }
  }
  for (std::string& text : cells) {
    if (text.starts_with('\'')) text.erase(0, 1);
  }
  return cells;
}

}  // namespace

void Sheet::add_fact(const std::string& key, const std::string& text) {
  for (const std::string& line : sys::lines_of(text)) facts.emplace_back(key, line);
}

std::vector<std::string> Sheet::all(const std::string& key) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : facts) {
    if (name == key) values.push_back(value);
  }
  return values;
}

std::string Sheet::fact(const std::string& key) const {
  const std::vector<std::string> values = all(key);
  return values.empty() ? "" : values.front();
}

std::vector<std::string> Sheet::distinct(const std::string& column) const {
  Cells found;
  for (const Row& row : rows) {
    if (std::ranges::count(found, cell(row, column)) == 0) found.push_back(cell(row, column));
  }
  return found;
}

Sheet Sheet::read(const sys::Path& file) {
  const std::vector<std::string> lines = sys::lines_of(sys::read_file(file));
  if (lines.empty() || lines.front() != format_line) {
    throw std::runtime_error(
        fmt::format("{} does not start with '{}', so this workbook cannot read it", file.string(),
                    format_line));
  }
  Sheet sheet;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Cells cells = decoded(lines[i]);
    const bool is_fact = sheet.columns.empty() && lines[i].starts_with("# ");
    if (is_fact && cells.size() == 2) {
      sheet.facts.emplace_back(cells[0].substr(2), cells[1]);
    } else if (!is_fact && sheet.columns.empty()) {
      sheet.columns = cells;
    } else if (cells.size() == sheet.columns.size()) {
      Row& row = sheet.rows.emplace_back();
      for (std::size_t k = 0; k < cells.size(); ++k) row[sheet.columns[k]] = cells[k];
    } else {
      throw std::runtime_error(
          fmt::format("line {} of {} has the wrong number of cells", i + 1, file.string()));
    }
  }
  return sheet;
}

void Sheet::write(const sys::Path& file) const {
  std::string text = fmt::format("{}\n", format_line);
  for (const auto& [key, value] : facts) text += fmt::format("# {},{}\n", key, encoded(value));
  text += fmt::format("{}\n", fmt::join(columns, ","));
  for (const Row& row : rows) {
    Cells cells;
    for (const std::string& column : columns) cells.push_back(encoded(cell(row, column)));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  sys::write_file(file, text);
}

std::string cell(const Row& row, const std::string& column) {
  const auto found = row.find(column);
  return found == row.end() ? "" : found->second;
}

double number_in(const Row& row, const std::string& column) {
  const std::string text = cell(row, column);
  if (text.empty()) return NAN;
  if (const std::optional<double> value = as_number(text)) return *value;
  throw std::runtime_error(fmt::format("'{}' in the column {} is not a number", text, column));
}

std::string shown(const Sheet& sheet, double value) {
  if (sheet.fact("value") == "time") return duration(value);
  return value == std::floor(value) && value < 1000 ? count(value) : figure(value);
}

std::string to_cell(double value) {
  if (!std::isfinite(value)) return "";
  return value == std::floor(value) ? fmt::format("{}", value) : fmt::format("{:.6g}", value);
}

}  // namespace lab
