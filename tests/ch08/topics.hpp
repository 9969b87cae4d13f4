// The causes of failure that only this chapter has. Each has a section of its lesson.
#pragma once

namespace ch08 {

inline constexpr const char* read_three_times = "read-three-times";
inline constexpr const char* no_overlap = "no-overlap";

}  // namespace ch08
