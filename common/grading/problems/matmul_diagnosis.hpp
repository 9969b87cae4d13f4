// Says what a wrong product shows, from the 16 by 16 tile that holds its first wrong entry.
#pragma once

#include "common/grading/halves.hpp"
#include "common/grading/products.hpp"

namespace grading::matmul {

Finding diagnose_product(const Product& right, const Finding& plain,
                         const std::vector<__half>& actual, std::size_t wrong);

}  // namespace grading::matmul
