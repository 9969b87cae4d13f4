// Compiles a program's files in its build folder.
//
// nvcc passes its arguments through a shell, so none of the user's text is among them. Each file is
// compiled through one of ours that includes it, each folder is reached through a link, and the
// definitions are in a header.
#pragma once

#include "common/cli/programs/build_cache.hpp"
#include "common/cli/programs/program.hpp"

namespace tool {

struct Compiled {
  Command objects = {};
  Command debug_ptx = {};
  std::string errors = {};
};

// Throws as build_program() does.
Compiled compile(const Catalog& catalog, const Program& program, const BuildFolder& folder);

}  // namespace tool
