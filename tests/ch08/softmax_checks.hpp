// What the tests of softmax and fast_softmax share.
#pragma once

#include "common/grading/grading.hpp"
#include "tests/ch08/rows.hpp"

namespace ch08 {

using Softmax = void (*)(const float* in, float* out, int rows, int columns, cudaStream_t);

// A shape's sides are the rows and the columns, and its offsets are those of in and out.
grading::Activity check_softmax(Softmax softmax, const grading::Shape& shape,
                                Values values = Values::mixed);

// Each kind of values alone, small ones first, so that a failure shows its cause.
void check_each_kind(Softmax softmax, const grading::Shape& shape);

void check_small_shapes(Softmax softmax);
void search_shapes(Softmax softmax);

// The answer must reach `share` of the speed of a copy, or with 0, beat one CPU core.
void check_speed(Softmax softmax, std::size_t columns, double share = 0);

// For `workbook profile` and `workbook run`.
void profile_chosen_case(Softmax softmax);
void run_chosen_case(Softmax softmax);

}  // namespace ch08
