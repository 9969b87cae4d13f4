// Decides an answer's checks from all the runs of its tests. Nothing here runs or reads anything.
#pragma once

#include "common/course/judge/result.hpp"

namespace tool {

// Why a run was made, which decides what its failures may prove.
enum class Purpose {
  main,
  unoptimised,  // the optimiser may drop or merge the very access that is wrong
  search,       // large sizes and rare paths
  other_card,   // a wider one, or an older one
  sanitizer,
  hidden  // more tests of the same kinds, which count as the main ones do
};

struct RunChecks {
  Purpose purpose;
  std::vector<Check> checks;
};

// Whether a failure of this topic shows nothing, in such a run.
bool is_forgiven(Purpose purpose, const std::string& topic);

// One check for each kind, with first the failure that a person should read. The first run is the
// main one, and each of the others may add to what those before it have shown.
std::vector<Check> verdict(const std::vector<RunChecks>& runs);

bool has_failed(const std::vector<Check>& checks, const std::string& kind);

}  // namespace tool
