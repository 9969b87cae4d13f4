// The findings of an `exec`, for other programs to read.
#pragma once

#include "common/cli/exec/runs.hpp"

namespace tool {

std::string runs_as_json(const std::vector<Run>& runs, const Command& command, std::uint64_t seed,
                         int command_status);
std::string runs_as_junit(const std::vector<Run>& runs);

// The workflow commands with which GitHub Actions marks a line of a file.
std::string annotations_of(const Findings& findings);

}  // namespace tool
