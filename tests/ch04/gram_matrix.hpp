// What the tests of this chapter share.
#pragma once

#include "chapters/ch04/contract.hpp"
#include "common/grading/grading.hpp"
#include "tests/ch04/topics.hpp"

namespace ch04 {

using Gram = decltype(&workbook::naive_gram);

// For shapes up to these limits. It must reach `library_share` of cuBLAS's speed.
grading::Problem gram_problem(Gram gram, std::size_t most_cases, std::size_t most_variables,
                              double library_share = 0);

// The far corner of the matrix is a copy of the opposite one, and not computed on its own.
void check_mirrored(grading::Problem problem, Gram gram, const grading::Shape& shape);

}  // namespace ch04
