// Compiles a program for the card that it needs, and with -rdc=true if it needs that.
#pragma once

#include "common/cli/programs/build_cache.hpp"
#include "common/cli/programs/program.hpp"

namespace tool {

struct Compiled {
  std::string architecture;
  Command objects = {};
  std::map<std::string, Path> debug_ptx = {};  // by object
  Command notes = {};
  std::string errors = {};
  bool is_relocatable = false;
};

// Throws as build_program() does.
Compiled compile(const Catalog& catalog, const Program& program, const BuildFolder& folder);

}  // namespace tool
