// The causes of failure that only this chapter has. Each has a section of its lesson.
#pragma once

namespace ch08 {

inline constexpr const char* exp_out_of_range = "exp-out-of-range";
inline constexpr const char* minus_infinity = "minus-infinity";
inline constexpr const char* partial_sum = "partial-sum";
inline constexpr const char* not_fused = "not-fused";
inline constexpr const char* read_again = "read-again";
inline constexpr const char* read_three_times = "read-three-times";
inline constexpr const char* no_overlap = "no-overlap";

}  // namespace ch08
