// Output for a person. Colour appears only on a terminal.
#pragma once

#include <string>

#include "common/course/judge/result.hpp"
#include "common/support/console.hpp"

namespace tool {

std::string coloured(Status status, const std::string& text);

// Prints the explanation, its first line in the status's colour.
void print_result(const Result& result);

}  // namespace tool
