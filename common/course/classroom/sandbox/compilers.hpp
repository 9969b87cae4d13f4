// Finds the files that the compilers need, by asking them. The folder above a compiler's own is no
// guide: for a link or a script in ~/bin, that is the home folder.
#pragma once

#include <vector>

#include "common/course/classroom/intake/names.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

// The programs of g++, nvcc and binutils, their shared libraries, and their folders of headers and
// libraries. Paths are as the tools spell them, and some may not exist.
std::vector<Path> compiler_paths(const tool::Toolchain& tools);

}  // namespace classes
