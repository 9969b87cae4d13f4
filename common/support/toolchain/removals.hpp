// What older books and programs use, and newer toolkits do not have.
#pragma once

#include <string>

namespace toolchain {

// For each such thing that a compiler's errors are about: a line break, and what to write in its
// place.
std::string replacements_for(const std::string& errors);

}  // namespace toolchain
