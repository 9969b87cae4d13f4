// The files that an answer may not include: the solutions and the hidden tests.
#pragma once

#include <vector>

#include "common/course/judge/catalog.hpp"

namespace tool {

// The folders that hold them, with links resolved. Some may not exist.
std::vector<Path> withheld_folders(const Catalog& catalog);

}  // namespace tool
