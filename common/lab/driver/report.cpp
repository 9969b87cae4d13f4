#include "common/lab/driver/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

#include "common/course/judge/answer.hpp"
#include "common/lab/driver/plot.hpp"
#include "common/lab/driver/record.hpp"
#include "common/support/excerpts.hpp"

namespace lab {
namespace {

constexpr std::size_t longest_table = 40;  // more rows than this are for the plot and the CSV

std::string place_of(const Row& row) {
  const std::string name = cell(row, "name");
  const std::string x = count(number_in(row, "x"));
  return name.empty() || x.empty() ? name + x : fmt::format("{} ({})", x, name);
}

// One measurement, drawn right across a plot, was not made at either of its ends.
bool is_level_line(const Sheet& sheet, const std::string& series) {
  Cells values;
  for (const Row& row : sheet.rows) {
    if (cell(row, "series") == series) values.push_back(cell(row, "value"));
  }
  return sheet.fact("plot") == "lines" && values.size() == 2 && values[0] == values[1];
}

// A row for each place, and a column for each series and each ratio.
std::vector<Cells> table_of(const Sheet& sheet) {
  std::vector<Row> rows = sheet.rows;
  if (sheet.fact("plot") == "lines") {
    std::ranges::sort(rows, {}, [](const Row& row) { return number_in(row, "x"); });
  }
  Cells places;
  std::map<std::string, std::map<std::string, double>> values;
  for (const Row& row : rows) {
    if (!values.contains(place_of(row))) places.push_back(place_of(row));
    values[place_of(row)][cell(row, "series")] = number_in(row, "value");
  }
  if (places.size() > longest_table || sheet.fact("plot") == "images") return {};

  std::vector<Cells> table{{sheet.fact("x")}};
  for (const std::string& place : places) table.push_back({place});
  const auto add_column = [&](const std::string& header, const auto& text_at) {
    Cells column;
    for (const std::string& place : places) column.push_back(text_at(place));
    if (std::ranges::all_of(column, &std::string::empty)) return;
    table[0].push_back(header);
    for (std::size_t i = 0; i < column.size(); ++i) table[i + 1].push_back(column[i]);
  };
  const auto value = [&](const std::string& place, const std::string& series) {
    return values[place].contains(series) ? values[place][series] : NAN;
  };
  for (const std::string& series : sheet.distinct("series")) {
    if (is_level_line(sheet, series)) continue;
    add_column(series, [&](const std::string& at) { return shown(sheet, value(at, series)); });
  }
  for (const std::string& ratio : sheet.all("ratio")) {
    const std::string sign = " ÷ ";
    const std::string top = ratio.substr(0, ratio.find(sign));
    const std::string bottom = ratio.substr(std::min(ratio.size(), top.size() + sign.size()));
    add_column(ratio,
               [&](const std::string& at) { return figure(value(at, top) / value(at, bottom)); });
  }
  return table;
}

std::string spread_remark(const Sheet& sheet) {
  std::vector<double> spreads;
  for (const Row& row : sheet.rows) {
    if (!cell(row, "spread").empty()) spreads.push_back(number_in(row, "spread"));
  }
  if (spreads.empty()) return "";
  std::ranges::sort(spreads);
  return fmt::format("Each figure is a median, typically ±{:.1f}% and at worst ±{:.0f}%.",
                     50 * spreads[spreads.size() / 2], std::ceil(50 * spreads.back()));
}

std::string joined(const Cells& sentences) {
  return sys::trimmed(fmt::format("{}", fmt::join(sentences, " ")));
}

}  // namespace

Page experiment_page(const Sheet& sheet) {
  Page page;
  page.add_verbatim(sheet.all("printed"));
  const std::vector<Cells> table = table_of(sheet);
  page.add_table(table, 1);
  page.add_paragraph(joined(sheet.all("finding")));
  for (const std::string& reason : sheet.all("skipped")) page.add_paragraph(reason);

  Cells small_print = sheet.all("remark");
  if (table.size() > 1 && sheet.fact("value") != "time" && !sheet.fact("value").empty()) {
    small_print.insert(small_print.begin(), "The table gives " + sheet.fact("value") + ".");
  }
  if (const std::string spread = spread_remark(sheet); !spread.empty()) {
    small_print.push_back(spread);
  }
  small_print.push_back(provenance(sheet));
  page.add_paragraph(joined(small_print));
  return page;
}

void show_experiment(const sys::Path& csv) {
  const Sheet sheet = Sheet::read(csv);
  fmt::print("{}", sys::printable(fmt::format("== {} {}: {}\n\n", sheet.fact("chapter"),
                                              csv.stem().string(), sheet.fact("title"))));
  if (can_plot(sheet)) fmt::print("{}\n", sys::printable(text_plot(sheet)));
  fmt::print("{}", experiment_page(sheet).text());
  const sys::Path svg = sys::Path(csv).replace_extension(".svg");
  fmt::print("{}\n\n", tool::display_path(exists(svg) ? svg : csv));
  std::fflush(stdout);
}

void draw_experiment(const sys::Path& csv) {
  const Sheet sheet = Sheet::read(csv);
  sys::write_file(sys::Path(csv).replace_extension(".md"), experiment_page(sheet).markdown());
  if (can_plot(sheet)) sys::write_file(sys::Path(csv).replace_extension(".svg"), svg_plot(sheet));
}

}  // namespace lab
