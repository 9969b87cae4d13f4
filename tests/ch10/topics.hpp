// The chapter's own causes of failure. Each has a section of the lesson.
#pragma once

namespace ch10 {

inline constexpr const char* half_sums = "half-sums";
inline constexpr const char* ldmatrix_order = "ldmatrix-order";
inline constexpr const char* mma_layout = "mma-layout";
inline constexpr const char* scores_stored = "scores-stored";
inline constexpr const char* tiles_not_skipped = "tiles-not-skipped";

}  // namespace ch10
