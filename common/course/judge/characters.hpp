// Finds what a word processor or a web page has left in a source file.
#pragma once

#include <string>

#include "common/support/files.hpp"

namespace tool {

// A better account of a compiler's error at this line, if the file is in UTF-16 or the line has a
// character that only looks like one of C++'s. Otherwise nothing. `name` is how to show the file.
std::string stray_character(const sys::Path& file, const std::string& name, int line);

}  // namespace tool
