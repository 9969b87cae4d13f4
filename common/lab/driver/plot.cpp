#include "common/lab/driver/plot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "common/support/process.hpp"

namespace lab {
namespace {

using Names = std::vector<std::string>;

// Told apart by most colour-blind readers. Each series has a marker of its own as well.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                             "#333333", "#56b4e9", "#7f3fbf", "#999999"};
constexpr std::array markers{7, 5, 9, 13, 11, 6, 4, 8, 12};

// In single quotes, between which nothing is a command to gnuplot, not even a backquote.
std::string literal(const std::string& text) {
  return "'" + boost::replace_all_copy(text, "'", "''") + "'";
}

// Whether a point has a place on the axes: a logarithmic one has none for 0.
bool is_drawn(const Sheet& sheet, const Row& row) {
  const double value = number_in(row, "value");
  return std::isfinite(value) && (value > 0 || sheet.fact("value_scale") == "linear");
}

// The lowest and the highest among the points that are drawn.
std::pair<double, double> range_of(const Sheet& sheet, const std::string& column) {
  std::vector<double> values;
  for (const Row& row : sheet.rows) {
    if (is_drawn(sheet, row)) values.push_back(number_in(row, column));
  }
  return {std::ranges::min(values), std::ranges::max(values)};
}

// Sets up gnuplot's `axis` for a column. `room` widens it at the top, for labels.
std::string axis_script(const Sheet& sheet, char axis, const std::string& column, double room = 1) {
  const std::string label = sheet.fact(column);
  const std::string scale = sheet.fact(column + "_scale");
  const auto [low, high] = range_of(sheet, column);
  std::string script = fmt::format("set {}label {}\n", axis, literal(label));
  if (scale == "linear") {
    const double top = high > low ? high * (column == "x" ? 1 : 1.05) * room : high + 1;
    script += fmt::format("set {}range [{}:{}]\n", axis, std::min(0.0, low), top);
    return label == "time" ? script + fmt::format("set format {} '%.1s %cs'\n", axis) : script;
  }
  const double base = scale == "log2" ? 2 : 10;
  const auto first = static_cast<int>(std::floor(std::log(low) / std::log(base) + 1e-9));
  const int last = std::max(
      first + 1, static_cast<int>(std::ceil(std::log(high * room) / std::log(base) - 1e-9)));
  const double margin = 0.025 * (last - first);  // or the border would hide the outermost points
  Names tics;
  for (int power = first; power <= last; power += (last - first) / 12 + 1) {
    const double at = std::pow(base, power);
    std::string text = at >= 1 ? count(at) : fmt::format("{:g}", at);
    if (label == "time") {
      const int unit = std::clamp((2 - power) / 3, 0, 3);
      text = fmt::format("{:g} {}", at * std::pow(1000, unit),
                         std::array{"s", "ms", "µs", "ns"}[unit]);
    }
    tics.push_back(fmt::format("{} {}", literal(text), at));
  }
  return script + fmt::format("set logscale {0}\nset {0}range [{1}:{2}]\nset {0}tics ({3})\n", axis,
                              std::pow(base, first - margin), std::pow(base, last + margin),
                              fmt::join(tics, ", "));
}

// A block of data for each series, $s0 and so on. Its columns are x, y, the value, the point's
// place among the names, and the value as text.
std::string data_script(const Sheet& sheet) {
  const Names names = sheet.distinct("name");
  std::string script;
  int index = 0;
  for (const std::string& series : sheet.distinct("series")) {
    script += fmt::format("$s{} << END\n", index++);
    for (const Row& row : sheet.rows) {
      if (cell(row, "series") != series || !is_drawn(sheet, row)) continue;
      const double value = number_in(row, "value");
      script += fmt::format("{} {} {} {} \"{}\"\n", number_in(row, "x"), number_in(row, "y"), value,
                            std::ranges::find(names, cell(row, "name")) - names.begin(),
                            shown(sheet, value));
    }
    script += "END\n";
  }
  return script;
}

// The command that draws every series. `style_of` is given a series' number and its marker.
std::string plot_command(const Sheet& sheet, bool svg, const auto& style_of) {
  const Names series = sheet.distinct("series");
  Names plots;
  for (std::size_t i = 0; i < series.size(); ++i) {
    const std::string marker = svg ? fmt::format("{} ps 0.85", markers[i % markers.size()])
                                   : fmt::format("'{}'", static_cast<char>('a' + i % 26));
    plots.push_back(fmt::format("$s{} {} lc '{}' title {}", i, style_of(i, marker),
                                colours[i % colours.size()], literal(series[i])));
  }
  return fmt::format("{}plot {}", series.size() == 1 ? "unset key\n" : "", fmt::join(plots, ", "));
}

std::string curves_script(const Sheet& sheet, bool svg) {
  const bool is_dense = sheet.rows.size() > 100 * sheet.distinct("series").size();
  return axis_script(sheet, 'x', "x") + axis_script(sheet, 'y', "value") +
         plot_command(sheet, svg, [&](std::size_t i, const std::string& marker) {
           // Among loose points, the first series is the line that they are judged against.
           const bool is_reference = sheet.fact("plot") == "points" && i == 0;
           if (is_dense || is_reference)
             return std::string("using 1:3 smooth unique with lines lw 1.5");
           const bool joined = svg && sheet.fact("plot") == "lines";
           return fmt::format("using 1:3 with {} pt {}", joined ? "linespoints lw 2" : "points",
                              marker);
         });
}

// Named places, one under another. A bar needs an axis that starts at 0; otherwise it is a dot.
std::string bars_script(const Sheet& sheet, bool svg) {
  const Names names = sheet.distinct("name");
  const bool alone = sheet.distinct("series").size() == 1;
  const bool linear = sheet.fact("value_scale") == "linear";
  Names tics;
  for (const std::string& name : names) {
    tics.push_back(fmt::format("{} {}", literal(name), tics.size()));
  }
  return axis_script(sheet, 'x', "value",
                     !alone   ? 1
                     : linear ? 1.15
                              : 2.5) +
         fmt::format("set yrange [{}:-0.6]\nset ytics ({}) scale 0\n", names.size() - 0.4,
                     fmt::join(tics, ", ")) +
         plot_command(sheet, svg,
                      [&](std::size_t, const std::string& marker) {
                        if (svg && alone && linear) {
                          return std::string("using 3:4:(0):3:($4-0.3):($4+0.3) with boxxyerror");
                        }
                        return "using 3:4 with points pt " + marker;
                      }) +
         (alone ? ", $s0 using 3:4:5 with labels left offset 1.5,0 notitle" : "");
}

std::string images_script(const Sheet& sheet, bool svg) {
  const Names series = sheet.distinct("series");
  std::string script = fmt::format(
      "unset key\nunset grid\nset autoscale fix\nset xlabel {}\nset ylabel {}\nset cblabel {}\n"
      "set cbrange [0:{}]\nset palette defined (0 '#14213d', 1 '#2a9d8f', 2 '#fcf1a0')\n"
      "set multiplot layout 1,{} title {}\n",
      literal(sheet.fact("x")), literal(sheet.fact("y")), literal(sheet.fact("value")),
      std::ceil(range_of(sheet, "value").second), series.size(),
      svg ? literal(sheet.fact("title")) + " font ',15'" : "''");
  for (std::size_t i = 0; i < series.size(); ++i) {
    // In characters there are two shades: values from the mean up are marked.
    script +=
        fmt::format("set title {0} font ',13'\nstats $s{1} using 3 nooutput\nplot $s{1} {2}\n",
                    literal(series[i]), i,
                    svg ? "using 1:2:3 with image pixels"
                        : "using 1:($3 >= STATS_mean ? $2 : NaN) with points pt '#'");
  }
  return script + "unset multiplot";
}

std::string run_gnuplot(const Sheet& sheet, const std::string& set_up, bool svg) {
  const std::string kind = sheet.fact("plot");
  const auto draw = kind == "bars" ? bars_script : kind == "images" ? images_script : curves_script;
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "script", "set encoding utf8\nset micro\n" + set_up +
                                          "set output 'plot'\nset border 3\nset tics nomirror\n" +
                                          data_script(sheet) + draw(sheet, svg) + "\n");
  sys::output_of({"gnuplot", "--default-settings", "script"}, scratch.path());
  return sys::read_file(scratch / "plot");
}

}  // namespace

bool has_gnuplot() { return !sys::find_program("gnuplot").empty(); }

bool can_plot(const Sheet& sheet) {
  return has_gnuplot() && sheet.fact("plot") != "none" &&
         std::ranges::any_of(sheet.rows, [&](const Row& row) { return is_drawn(sheet, row); });
}

// It brings its own background, so it reads the same on a light page and on a dark one.
std::string svg_plot(const Sheet& sheet) {
  const std::string title = sheet.fact("title") + "  (" + sheet.fact("card") + ")";
  return run_gnuplot(
      sheet,
      fmt::format("set terminal svg size 860,480 font 'sans-serif,13' noenhanced background "
                  "'#ffffff'\nset title {} font ',14'\nset tics out\nset grid lt 1 lc '#e4e4e4'\n"
                  "set key outside right top Left reverse samplen 2\nset style fill solid\n",
                  literal(title)),
      true);
}

std::string text_plot(const Sheet& sheet) {
  const std::size_t height =
      sheet.fact("plot") == "bars" ? 2 * sheet.distinct("name").size() + 6 : 24;
  const std::string plot =
      run_gnuplot(sheet,
                  fmt::format("set terminal dumb size 100,{} nofeed noenhanced\n"
                              "set key outside right top Left reverse samplen 1\n",
                              height),
                  false);
  std::string text;
  for (const std::string& line : sys::lines_of(plot)) {
    const std::size_t last = line.find_last_not_of(" \f");
    if (last != std::string::npos) text += line.substr(0, last + 1) + "\n";
  }
  return text;
}

}  // namespace lab
