// The causes of failure that only this chapter has. The lesson marks a section for each.
#pragma once

namespace ch05 {

inline constexpr const char* biased = "biased";
inline constexpr const char* samples_stored = "samples-stored";
inline constexpr const char* seed_plus_thread = "seed-plus-thread";
inline constexpr const char* start_ignored = "start-ignored";
inline constexpr const char* state_not_saved = "state-not-saved";
inline constexpr const char* streams_identical = "streams-identical";
inline constexpr const char* wrong_count = "wrong-count";
inline constexpr const char* wrong_generator = "wrong-generator";
inline constexpr const char* wrong_sequence = "wrong-sequence";

}  // namespace ch05
