// The description of attention over whole texts, which several exercises share.
#pragma once

#include "common/grading/attention.hpp"
#include "common/grading/problems/matmul.hpp"

namespace grading::attention {

using Function = void (*)(const __half* q, const __half* k, const __half* v, __half* out, int heads,
                          int length, int width, bool causal, cudaStream_t stream);
// Names the rivals of a speed test.
using Race = std::function<void(Case& c, const Job& job, __half* out)>;

// Its parameters are length, heads, width, causal and inputs.
Problem attention_problem(Function attention, const Race& race);
// The same with timed cases, in which it must reach that share of the rate of cuBLAS's product.
Problem fast_attention_problem(Function attention, matmul::Function library, double share);

// The multiply-adds of both products, less those that the mask hides.
double products_of(const Shape& shape);

// These run a case that is long enough to tell, and return what it did with no mask.
Activity expect_scores_not_stored(const Problem& problem);
Activity expect_fast_technique(const Problem& problem);

}  // namespace grading::attention
