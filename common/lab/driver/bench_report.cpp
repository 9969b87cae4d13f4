// The bench's results, for a person and for a program.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "common/course/judge/result.hpp"
#include "common/lab/driver/record.hpp"
#include "common/lab/driver/report.hpp"

namespace lab {
namespace {

std::string with_spread(const Row& row, const std::string& prefix) {
  const double spread = number_in(row, prefix + "spread");
  return duration(number_in(row, prefix + "seconds")) +
         (std::isnan(spread) ? "" : fmt::format(" ±{:.1f}%", 50 * spread));
}

Cells cells_of(const Row& row, const std::string& mark) {
  std::string name = sys::trimmed(cell(row, "exercise") + " " + cell(row, "row"));
  if (!cell(row, "answer").empty()) name += ", " + cell(row, "answer");
  if (cell(row, "status") != "measured") {
    return {name, cell(row, "status") + mark, "", "", "", "", "", "", "", ""};
  }
  const double ratio = number_in(row, "ratio");
  const double target = number_in(row, "target");
  const double share = number_in(row, "limit_seconds") / number_in(row, "seconds");
  return {name,
          cell(row, "work") + mark,
          cell(row, "peer"),
          with_spread(row, ""),
          with_spread(row, "peer_"),
          std::isnan(ratio) ? "" : fmt::format("{:.{}f}", ratio, ratio < 10 ? 3 : 1),
          std::isnan(target) ? "" : fmt::format("{}{}", ratio < target ? "below " : "", target),
          duration(number_in(row, "graph_seconds")),
          cell(row, "limit"),
          fmt::format("{:.0f}%", 100 * share)};
}

}  // namespace

Page bench_page(const Sheet& sheet) {
  std::vector<Cells> table{{"Row", "Work", "Peer", "Ours", "Peer's", "Ratio", "H100 target",
                            "Ours, by graph", "Limit", "Of the limit"}};
  std::vector<std::string> notes;
  for (const Row& row : sheet.rows) {
    const std::string note = cell(row, "note");
    if (!note.empty() && std::ranges::count(notes, note) == 0) notes.push_back(note);
    const auto number = std::ranges::find(notes, note) - notes.begin() + 1;
    table.push_back(cells_of(row, note.empty() ? "" : fmt::format(" ({})", number)));
  }
  Page page;
  page.add_table(table, 3);
  page.add_paragraph(
      "Times are medians, ± half the interquartile range. The ratio is the peer's time divided by "
      "ours. The limit is this card's best measured rate; work that stays in the L2 cache can "
      "exceed it.");
  for (std::size_t i = 0; i < notes.size(); ++i) {
    page.add_paragraph(fmt::format("({}) {}", i + 1, notes[i]));
  }
  page.add_paragraph(provenance(sheet));
  page.add_verbatim(sheet.all("command"));
  return page;
}

std::string bench_json(const Sheet& sheet, bool recorded) {
  const std::set<std::string> texts{"exercise", "status", "work",  "peer",
                                    "limit",    "note",   "answer"};
  nlohmann::ordered_json json{{"format", 1}, {"recorded", recorded}};
  for (const auto& [key, value] : sheet.facts) json[key] = value;
  json["rows"] = nlohmann::ordered_json::array();
  for (const Row& row : sheet.rows) {
    nlohmann::ordered_json& entry = json["rows"].emplace_back();
    for (const std::string& column : sheet.columns) {
      if (texts.contains(column)) {
        entry[column] = cell(row, column);
      } else if (column == "row" || column == "samples") {
        entry[column] = cell(row, column).empty() ? 0 : std::lround(number_in(row, column));
      } else {
        entry[column] = number_in(row, column);  // NaN is written as null
      }
    }
  }
  return tool::json_text(json);
}

}  // namespace lab
