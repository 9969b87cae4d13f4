// gdb for the simulator, and cuda-gdb for a GPU.
#pragma once

#include "common/course/judge/catalog.hpp"

namespace tool {

// Goes in front of a program's command, and runs it as far as `function`. Throws if it is missing.
inline Command debugger_command(const Catalog& catalog, const std::string& function, bool gpu) {
  const std::string name = gpu ? "cuda-gdb" : "gdb";
  const Path debugger = toolkit_program(catalog.tools, name);
  if (debugger.empty()) {
    throw std::runtime_error(
        name + " is not installed; " +
        (gpu ? "it comes with the full CUDA Toolkit" : "try: sudo apt-get install gdb"));
  }
  const Command script{"-x", catalog.root / "common/cli/programs/debugger.py"};
  return Command{debugger, "-quiet", "-ex", "break " + function, "-ex", "run"} +
         (gpu ? Command() : script) + Command{"--args"};
}

}  // namespace tool
