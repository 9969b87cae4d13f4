// Compiles a program in the form, and for the card, that it needs.
#pragma once

#include "common/cli/programs/build_cache.hpp"
#include "common/cli/programs/program.hpp"

namespace tool {

struct Compiled {
  std::string architecture;
  Command objects = {};
  Command debug_ptx = {};
  Command notes = {};
  std::string errors = {};
};

// Throws as build_program() does.
Compiled compile(const Catalog& catalog, const Program& program, const BuildFolder& folder);

}  // namespace tool
