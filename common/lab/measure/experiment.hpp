// An experiment of `./workbook lab`: what it measures, how that is drawn, and what it finds.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/lab/measure/findings.hpp"
#include "common/lab/measure/timing.hpp"
#include "common/lab/sheet/sheet.hpp"

namespace lab {

// Each part runs in a process of its own, so that its failure costs nothing else.
struct Part {
  std::string name;  // that of an exercise links its answer in; any other is just a name
  Action measure;
  std::string precision = {};  // "float" or "double", if the part belongs to that choice alone
};

enum class Plot { lines, points, bars, images, none };
enum class Scale { linear, log2, log10 };

struct Axis {
  std::string label = {};
  Scale scale = Scale::linear;
};

// Under the label "time", values are seconds, and are shown in the unit that suits each.
inline const Axis time_axis{"time", Scale::log10};

struct Experiment {
  int number;  // its place in the chapter's lab
  std::string name;
  std::string title;
  Plot plot = Plot::lines;
  Axis x = {};
  Axis y = {};  // for images only
  Axis value = time_axis;
  std::vector<Part> parts;
  std::vector<std::pair<std::string, std::string>> ratios = {};  // of series, for the table
  Sentences (*finding)(const Results&);
};

inline std::vector<Experiment> experiments;

// A chapter declares an experiment by defining one of these.
struct Lab {
  explicit Lab(Experiment experiment) { experiments.push_back(std::move(experiment)); }
};

// Where a value belongs: at a number on the x axis, or under a name, or both.
struct Place {
  Place(double number, std::string label = "") : x(number), name(std::move(label)) {}
  Place(std::string label) : name(std::move(label)) {}
  Place(const char* label) : name(label) {}

  double x = NAN;
  std::string name;
};

// What a part calls with its results.
void record(const std::string& series, const Place& place, double value, double spread = NAN);
void record(const std::string& series, const Place& place, const Timing& timing);
void record_image(const std::string& name, const std::vector<double>& pixels, std::size_t width);
void remark(const std::string& sentence);  // goes under the table
void print(const std::string& lines);      // goes above it, as it is

inline Sheet recorded{{"series", "name", "x", "y", "value", "spread"}};

// Calls one or the other, as --precision says, and remarks on which.
Action in_precision(const Action& in_float, const Action& in_double);

}  // namespace lab
