// The card's own instructions for each line of the source, if nvdisasm is installed.
#pragma once

#include "common/course/judge/profile/report.hpp"

namespace tool {

// Fills in CostlyLine::sass. `folder` has the profile's records.
void add_machine_code(const Toolchain& tools, const Path& folder, Profile& report);

}  // namespace tool
