// Results, shown and saved. Everything comes from their CSV file alone.
#pragma once

#include "common/lab/driver/page.hpp"
#include "common/lab/sheet/sheet.hpp"

namespace lab {

// An experiment's table, its finding, and where they come from.
Page experiment_page(const Sheet& sheet);

// Prints that page, under a title and with a plot in characters.
void show_experiment(const sys::Path& csv);

// Writes the .md and the .svg beside the file. Without gnuplot there is no .svg.
void draw_experiment(const sys::Path& csv);

Page bench_page(const Sheet& sheet);

// `recorded` says that the figures are the book's, and not this machine's.
std::string bench_json(const Sheet& sheet, bool recorded);

}  // namespace lab
