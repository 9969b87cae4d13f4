// What the tests of attention and fast_attention share.
#pragma once

#include "chapters/ch10/contract.hpp"
#include "common/grading/attention.hpp"
#include "common/grading/grading.hpp"

namespace ch10 {

// Names the rivals of a speed test.
using Race = void (*)(grading::Case& c, const grading::attention::Job& job, __half* out);

// Its parameters are length, heads, width, causal and inputs.
grading::Problem attention_problem(decltype(&workbook::attention) attention, Race race);

// The multiply-adds of both products, less those that the mask hides.
double products_of(const grading::Shape& shape);

// Runs a case that is long enough to tell, and returns what it did.
grading::Activity expect_scores_not_stored(const grading::Problem& problem);

}  // namespace ch10
