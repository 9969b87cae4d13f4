// How an exercise's points are divided, which an instructor sets in chapters/marking.json.
#pragma once

#include <map>
#include <string>

#include "common/support/files.hpp"

namespace tool {

struct Marking {
  // Only their ratios matter.
  std::map<std::string, double> weights{
      {"answers", 40}, {"hazards", 20}, {"technique", 20}, {"speed", 20}};

  // In a class, a wrong answer earns this part of what it earns on the ordinary cases alone.
  double edge_case_share = 0;

  // What the file leaves out keeps its default, as does everything if there is no file.
  static Marking load(const sys::Path& root);
};

}  // namespace tool
