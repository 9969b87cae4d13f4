// Kernels of one warp, each with one pattern of access.
#pragma once

inline constexpr int patterns = 12;

// Launches one of them, and waits.
void run_pattern(int number);
