// What the wrong entries of a Gram matrix show.
#pragma once

#include "common/grading/products.hpp"

namespace ch04 {

// Only with `is_telling` values is it no chance if a wrong entry equals some other sum.
grading::Finding diagnose(const std::vector<float>& gram, const grading::Product& right,
                          grading::Entry first_wrong, bool is_telling);

}  // namespace ch04
