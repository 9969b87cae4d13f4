// A CUDA program of the user's own, and how it is built.
#pragma once

#include "common/cli/programs/nvcc_flags.hpp"
#include "common/course/judge/machine.hpp"
#include "common/course/judge/places.hpp"

namespace tool {

struct Program {
  std::vector<Path> files;  // absolute, as the folders are
  std::vector<Path> include_folders = {};
  std::vector<std::string> definitions = {};  // NAME or NAME=VALUE
  NvccFlags nvcc = {};
  bool for_gpu = false;
  bool for_debugger = false;
  bool needs_debug_ptx = true;

  // Unless its flags ask for the instructions that only this card has, they do not choose the card.
  void build_for(const Machine& machine) {
    for_gpu = true;
    if (!nvcc.architecture.starts_with(machine.architecture))
      nvcc.architecture = machine.architecture;
  }
};

struct BuiltProgram {
  Path executable = {};  // empty if the code does not build
  std::string errors = {};
  int architecture = 0;
  Command notes = {};  // on what the simulator will not check
};

// False too if the path is not a file.
bool defines_main(const Path& file);

// Whether the file is not a compiler's, the toolkit's or the workbook's.
bool is_users(const Catalog& catalog, const Path& file);

// Finds the lines of such files.
Locator users_lines(const Catalog& catalog);

// Compiles only what has changed. Throws, in one line, if the code is right but needs something
// that is not here.
BuiltProgram build_program(const Catalog& catalog, const Program& program);

}  // namespace tool
