// The case that `workbook profile` measures. It goes in a test that is tagged [.profile].
#pragma once

#include <functional>

#include "common/profiler/calls.hpp"

namespace grading {

// `sample` makes a Sample and runs it. It is stopped after that one call, before any check.
void profile_case(const profile::Minimum& minimum, const std::function<void()>& sample,
                  const std::vector<profile::Bar>& bars = {});

// For Trial, around each call of the student's code.
void begin_profiled_call(const std::string& description);
void end_profiled_call();

}  // namespace grading
