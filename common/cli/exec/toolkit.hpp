// A folder that looks like a CUDA Toolkit to Make and CMake. Its nvcc is our wrapper, and its
// libraries are linker scripts that name the simulator's.
#pragma once

#include "common/course/judge/catalog.hpp"

namespace tool {

struct Toolkit {
  Path folder;

  // Makes it, or brings it up to date. It stays in one place, since builds remember its paths.
  static Toolkit prepare(const Catalog& catalog);

  Path real_nvcc() const { return folder / "bin/real-nvcc"; }
  // NAME=VALUE, for a command that is to find this toolkit and no other.
  Command environment(const Toolchain& tools) const;
  // Where a program finds the simulator when it starts.
  Command library_folders(const Toolchain& tools) const;
};

// One of the workbook's own commands, ready to be started from any other program.
Command own_command(const Catalog& catalog, const std::string& name);

}  // namespace tool
