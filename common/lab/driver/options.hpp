// The command line of `./workbook lab` and `./workbook bench`.
#pragma once

#include <string>
#include <vector>

#include "common/course/judge/catalog.hpp"
#include "common/lab/measure/settings.hpp"

namespace lab {

using sys::Command;
using sys::Path;
using sys::operator+;

struct Options {
  std::string command;  // as it was typed, for the record
  std::vector<std::string> what;
  std::string from;
  std::string out;
  bool redraw = false;
  Settings settings;
  std::vector<std::string> only;  // lab: experiments
  std::vector<int> rows;          // bench
  std::string json;               // bench
};

// Each returns the exit status: 1 if an answer was wrong, crashed or did not build.
int lab_command(const tool::Catalog& catalog, const Options& options);
int bench_command(const tool::Catalog& catalog, const Options& options);

}  // namespace lab
