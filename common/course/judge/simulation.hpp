// Runs an answer's tests on the simulator, in each form that may show a fault of its own.
#pragma once

#include "common/course/judge/build.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/course/judge/verdict.hpp"

namespace tool {

// One check for each kind, failures first. If nothing has failed so far, `meanwhile` is called
// while the search goes on.
std::vector<Check> simulate(const Toolchain& tools, const Build& build, const Answer& answer,
                            const std::vector<std::string>& kinds, std::uint64_t seed,
                            const std::function<void()>& meanwhile);

// Runs the stage again with no optimisation.
RunChecks run_unoptimised(TestRun run, const std::string& stage, const Build& build,
                          const Answer& answer);

}  // namespace tool
