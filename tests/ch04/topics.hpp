// The causes of failure that only this chapter has. The lesson marks a section for each.
#pragma once

namespace ch04 {

inline constexpr const char* no_register_tile = "no-register-tile";
inline constexpr const char* not_mirrored = "not-mirrored";
inline constexpr const char* triangle_missing = "triangle-missing";
inline constexpr const char* wrong_stride = "wrong-stride";

}  // namespace ch04
