// `workbook run` for a program of the user's own.
#pragma once

#include "common/cli/programs/commands.hpp"
#include "common/cli/programs/program.hpp"
#include "common/simulator/include/config.hpp"

namespace tool {

// Whether the name ends as a C, C++ or CUDA file's does.
bool is_compilable(const Path& name);

Program program_of(const RunOptions& options);

// Builds it, runs it, reports, and returns the exit status.
int run_program(const Catalog& catalog, const RunOptions& options, sim::Config config = {});

}  // namespace tool
