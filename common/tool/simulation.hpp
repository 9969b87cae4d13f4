// Runs an answer's tests on the simulator, in each form that may show a fault of its own.
#pragma once

#include "common/tool/build.hpp"
#include "common/tool/test_run.hpp"

namespace tool {

// One check for each kind, failures first.
std::vector<Check> simulate(const Toolchain& tools, const Build& build, const Answer& answer,
                            const std::vector<std::string>& kinds, std::uint64_t seed);

// The optimiser may drop or merge the very access that is wrong. This runs the stage again with no
// optimisation, and returns only the failures.
std::vector<Check> failures_unoptimised(TestRun run, const std::string& stage, const Build& build,
                                        const Answer& answer);

// Each failure takes the place of the check of its kind.
std::vector<Check> overruled(std::vector<Check> checks, std::vector<Check> failures);

// Adds what the tests tagged [search] have found. Failures in `checks` are at smaller sizes, so
// they stand.
std::vector<Check> with_search(std::vector<Check> checks, std::vector<Check> searched);

}  // namespace tool
