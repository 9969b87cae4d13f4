// Which lines of an answer no test has run.
#pragma once

#include "common/course/judge/answer.hpp"

namespace tool {

// In the answer's scratch folder. Every run on the simulator adds to it.
inline constexpr const char* coverage_file = "coverage";

// A note that names them, or nothing.
std::string lines_never_run(const Toolchain& tools, const Answer& answer, const Path& program);

}  // namespace tool
