// Says what a wrong product shows, from the 16 by 16 tile that holds its first wrong entry.
#pragma once

#include <string>

#include "common/grading/products.hpp"

namespace ch09 {

grading::Finding diagnose(const std::string& name, std::span<const float> actual,
                          const grading::Product& reference, grading::Entry first_wrong,
                          bool is_telling);

}  // namespace ch09
