#include "common/lab/driver/plot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/lab/driver/plot_data.hpp"
#include "common/support/process.hpp"

namespace lab {
namespace {

// Told apart by most colour-blind readers. Each series has a marker of its own as well.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                             "#333333", "#56b4e9", "#7f3fbf", "#999999"};
constexpr std::array markers{7, 5, 9, 13, 11, 6, 4, 8, 12};

// The command that draws every series. `style_of` is given a series' number and its marker.
std::string plot_command(const Sheet& sheet, bool svg, const auto& style_of) {
  const Names series = distinct(sheet, "series");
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
  const bool is_dense = sheet.rows.size() > 100 * distinct(sheet, "series").size();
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
  const Names names = distinct(sheet, "name");
  const bool alone = distinct(sheet, "series").size() == 1;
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
  const Names series = distinct(sheet, "series");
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
      sheet.fact("plot") == "bars" ? 2 * distinct(sheet, "name").size() + 6 : 24;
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
