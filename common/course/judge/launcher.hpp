// ./workbook builds only the program that it starts. The rest is asked of it when it is needed.
#pragma once

#include "common/course/judge/machine.hpp"

namespace tool {

// These do nothing unless ./workbook started this program.
void build_targets(const Command& targets);
void build_tests(const Machine& machine, const std::vector<Exercise>& exercises);

}  // namespace tool
