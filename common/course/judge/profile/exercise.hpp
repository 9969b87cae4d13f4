// Profiles an answer, by running its test that is tagged [.profile].
#pragma once

#include "common/course/judge/build.hpp"
#include "common/course/judge/profile/report.hpp"

namespace tool {

// Runs the tests with that tag on "simulator" or "gpu", and records them in `folder`. `settings`
// are name=number.
std::vector<Check> record_answer(const std::string& on, const Path& program, const Answer& answer,
                                 const std::string& tag, const Command& settings,
                                 const profile::DeviceSpec& gpu, const Path& folder);

Profile read_answer_profile(const Toolchain& tools, const Answer& answer,
                            const profile::DeviceSpec& gpu, const Path& folder,
                            CacheState cache = CacheState::after_same_call);

// The lines about speed in a grade. Empty if there is no estimate to be had.
std::string estimate_for_grade(const Toolchain& tools, const Build& build, const Answer& answer);

}  // namespace tool
