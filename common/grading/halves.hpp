// For tests whose outputs are halves.
#pragma once

#include <cuda_fp16.h>
#include <fmt/format.h>

// Five digits tell any two halves apart.
template <>
struct fmt::formatter<__half> : fmt::formatter<fmt::string_view> {
  auto format(__half value, fmt::format_context& context) const {
    return formatter<string_view>::format(fmt::format("{:.5g}", __half2float(value)), context);
  }
};

namespace grading {

// How far a value can move when it is rounded to a half, in either direction.
inline double half_rounding(double value) { return 0x1p-10 * std::abs(value) + 0x1p-24; }

}  // namespace grading
