// Finds what a word processor or a web page has left in a source file.
#pragma once

#include "common/tool/answer.hpp"

namespace tool {

// For a failed build: a better account of it, if the file is in UTF-16, or if the line that the
// compiler blames has a character that only looks like one of C++'s.
std::optional<Check> stray_character(const Answer& answer, const Check& build);

}  // namespace tool
