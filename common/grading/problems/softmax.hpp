// The description of a softmax along rows, which several exercises share.
#pragma once

#include "common/grading/grading.hpp"
#include "common/grading/problems/softmax_rows.hpp"

namespace grading::softmax {

inline constexpr const char* not_fused = "not-fused";
inline constexpr const char* read_again = "read-again";

inline constexpr std::size_t timed_values = 1 << 25;

// The share of a copy's speed that rows of so many columns must reach. It may be 0.
using CopyShare = double (*)(std::size_t columns);

using Function = void (*)(const float* in, float* out, int rows, int columns, cudaStream_t stream);

Problem softmax_problem(Function softmax, CopyShare share);

inline Shape plain_shape(std::size_t rows, std::size_t columns) {
  return {{rows, columns, static_cast<std::size_t>(Row::plain)}};
}

}  // namespace grading::softmax
