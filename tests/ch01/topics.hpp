// The causes of failure that only this chapter has. The lesson marks a section for each.
#pragma once

namespace ch01 {

inline constexpr const char* host_clock = "host-clock";
inline constexpr const char* instantiation = "instantiation";
inline constexpr const char* units = "units";
inline constexpr const char* warm_up = "warm-up";
inline constexpr const char* work_calls = "work-calls";
inline constexpr const char* work_effects = "work-effects";
inline constexpr const char* wrong_time = "wrong-time";

}  // namespace ch01
