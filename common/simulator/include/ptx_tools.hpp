// What a program can learn from PTX without running it. These throw if the text cannot be read.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace sim {

// The files and lines that have code, with the callers of what is inlined.
std::set<std::pair<std::string, int>> lines_with_code(std::string ptx);

// The C++ of the mirrors that mirror.hpp describes. Each text was compiled with -G. Only lines of
// the files that `is_shown` accepts are mirrored.
std::string mirror_source(const std::vector<std::string>& texts,
                          const std::function<bool(const std::string&)>& is_shown);

// Adds the PTX of -G to the container of an object's device code, where the simulator finds it.
std::string with_debug_ptx(std::string container, std::string text);

}  // namespace sim
