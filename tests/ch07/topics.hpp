// The causes of failure that only this chapter has. Each has a section in the lesson.
#pragma once

namespace ch07 {

inline constexpr const char* miscounted = "miscounted";
inline constexpr const char* not_inclusive = "not-inclusive";
inline constexpr const char* lost_carry = "lost-carry";
inline constexpr const char* not_work_efficient = "not-work-efficient";
inline constexpr const char* not_shared_out = "not-shared-out";
inline constexpr const char* out_of_order = "out-of-order";
inline constexpr const char* wrong_choice = "wrong-choice";
inline constexpr const char* several_passes = "several-passes";

}  // namespace ch07
