// Puts into words what the simulator found while a program ran.
#pragma once

#include "common/course/judge/catalog.hpp"
#include "common/simulator/include/event_file.hpp"

namespace tool {

struct Findings {
  std::string text;  // for standard error
  bool has_hazard = false;
  bool has_lack = false;
};

// `has_failed` says whether the program ended with a status other than 0.
Findings read_findings(const Catalog& catalog, const Path& executable,
                       const std::vector<sim::Event>& events, bool has_failed);

}  // namespace tool
