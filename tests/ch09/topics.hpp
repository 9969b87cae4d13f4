// The chapter's own causes of failure. Each has a section of the lesson.
#pragma once

namespace ch09 {

inline constexpr const char* fragment_layout = "fragment-layout";
inline constexpr const char* fragment_order = "fragment-order";
inline constexpr const char* half_sums = "half-sums";
inline constexpr const char* last_step_only = "last-step-only";

}  // namespace ch09
