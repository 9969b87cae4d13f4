// What the processes under one `exec` have found. They leave it in one folder.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "common/cli/programs/findings.hpp"

namespace tool {

// One process that has used the simulator.
struct Run {
  std::string program;
  bool has_run_kernel = false;
  Findings findings = {};
};

void to_json(nlohmann::ordered_json& json, const Finding& finding);

// Notes what a reporter needs to know of `exec` itself.
void start_runs(const Path& folder, bool no_checks);

// In the order in which they started, without those that neither ran a kernel nor found anything.
std::vector<Run> read_runs(const Catalog& catalog, const Path& folder);

}  // namespace tool
