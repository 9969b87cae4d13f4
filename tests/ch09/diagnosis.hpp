// Says what a wrong product shows, from the 16 by 16 tile that holds its first wrong entry.
#pragma once

#include <string>

#include "common/grading/report.hpp"
#include "tests/ch09/reference.hpp"

namespace ch09 {

grading::Finding diagnose(const std::string& name, std::span<const float> actual,
                          const Reference& reference, Entry first_wrong);

}  // namespace ch09
