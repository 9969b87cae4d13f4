// A CUDA program of the user's own, and how it is built.
#pragma once

#include "common/course/judge/places.hpp"

namespace tool {

struct Program {
  std::vector<Path> files;  // absolute, as the folders are
  std::vector<Path> include_folders = {};
  std::vector<std::string> definitions = {};  // NAME or NAME=VALUE
  std::string gpu_architecture = {};          // empty for the simulator
  bool for_debugger = false;
};

struct BuiltProgram {
  Path executable = {};  // empty if the code does not build
  std::string errors = {};
  Command debug_ptx = {};  // of each file that has kernels
};

// False too if the path is not a file.
bool defines_main(const Path& file);

// Finds the lines that are not a compiler's, the toolkit's or the workbook's.
Locator users_lines(const Catalog& catalog);

// Compiles only what has changed. Throws, in one line, if the code is right but needs something
// that is not here.
BuiltProgram build_program(const Catalog& catalog, const Program& program);

}  // namespace tool
