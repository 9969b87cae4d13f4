// Finds the variable that holds a buffer, in the line that allocates it.
#pragma once

#include "common/course/judge/places.hpp"

namespace tool {

// Nothing unless it is certain. `events` are all those of the run.
std::string variable_of(const sim::CallStack& allocation, const std::vector<sim::Event>& events,
                        const Path& executable, const Locator& locator);

}  // namespace tool
