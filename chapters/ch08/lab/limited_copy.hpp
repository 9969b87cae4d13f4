// A copy that is allowed only some of a multiprocessor's warps.
#pragma once

#include <cstddef>

namespace ch08 {

// Each thread loads `held` floats before it stores any: 1, 4 or 16. The grid
// has `warps` warps for each multiprocessor, which is a multiple of 4.
template <int held>
void limited_copy(const float* in, float* out, std::size_t n, int warps);

}  // namespace ch08
