// Runs the small tests under each of compute-sanitizer's four tools.
#pragma once

#include <cstdint>
#include <string>

#include "common/course/judge/answer.hpp"
#include "common/course/judge/machine.hpp"

namespace tool {

// The hazards check on the GPU.
Check run_sanitizers(const Machine& machine, const Answer& answer, const Path& program,
                     std::uint64_t seed);

// What one tool's log says. Without its closing summary the tool may never have started, so that is
// not checked.
Check read_sanitizer_log(const std::string& tool, const std::string& log, const Answer& answer);

}  // namespace tool
