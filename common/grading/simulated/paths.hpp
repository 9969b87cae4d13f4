// Remembers which code has run and which shapes of launch have been seen, in this process and all
// its copies.
#pragma once

#include <cstdint>

namespace grading {

// True only the first time.
bool is_new_feature(std::uint64_t feature);

// Lists in the coverage file what has run for the first time, and says whether there is any.
bool publish_coverage();

}  // namespace grading
