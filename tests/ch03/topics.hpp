// The causes of failure that only this chapter has. The lesson marks a section for each.
#pragma once

namespace ch03 {

inline constexpr const char* no_shuffle = "no-shuffle";
inline constexpr const char* no_tree = "no-tree";
inline constexpr const char* not_repeatable = "not-repeatable";

}  // namespace ch03
