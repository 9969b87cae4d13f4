// The chapter's own causes of failure. Each has a section of the lesson.
#pragma once

namespace ch11 {

inline constexpr const char* cancellation = "cancellation";
inline constexpr const char* half_sums = "half-sums";
inline constexpr const char* nibble_order = "nibble-order";
inline constexpr const char* nibble_value = "nibble-value";
inline constexpr const char* not_repeatable = "not-repeatable";
inline constexpr const char* read_again = "read-again";
inline constexpr const char* weights_unpacked = "weights-unpacked";
inline constexpr const char* wrong_gradient = "wrong-gradient";
inline constexpr const char* wrong_group = "wrong-group";
inline constexpr const char* wrong_norm = "wrong-norm";

}  // namespace ch11
