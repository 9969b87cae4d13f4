// The causes of failure that only this chapter has. The lesson marks a section for each.
#pragma once

namespace ch06 {

inline constexpr const char* edge_changed = "edge-changed";
inline constexpr const char* no_halo_tile = "no-halo-tile";
inline constexpr const char* not_clamped = "not-clamped";
inline constexpr const char* pixels_reloaded = "pixels-reloaded";
inline constexpr const char* result_in_spare = "result-in-spare";
inline constexpr const char* stale_weights = "stale-weights";
inline constexpr const char* weights_misread = "weights-misread";

}  // namespace ch06
