// The files that an answer may not include: the solutions and the hidden tests.
#pragma once

#include <vector>

#include "common/tool/catalog.hpp"

namespace tool {

// The folders that hold them, with links resolved. Some may not exist.
std::vector<Path> withheld_folders(const Catalog& catalog);

// The files in the rules that g++ writes for Make.
std::vector<Path> prerequisites_in(const std::string& rules);

}  // namespace tool
