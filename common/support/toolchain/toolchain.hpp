// The one way in which the workbook compiles and links while it runs.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/support/toolchain/messages.hpp"

namespace toolchain {

using sys::Command;
using sys::Path;
using sys::operator+;

// An architecture is written like "80" or "90a".
struct Tools {
  Path cxx, nvcc, nm, objdump, addr2line;
  std::vector<std::string> architectures;  // all that nvcc can build for
};

// The settings that nvcc works with, such as INCLUDES, by name.
std::map<std::string, std::string> settings_of_nvcc(const Tools& tools);

// The toolkit's own folder of programs. `tools.nvcc` may be a script that is somewhere else.
Path folder_of_programs(const Tools& tools);

// One of the toolkit's programs, such as cuda-gdb, or one of that name on the path. May be empty.
Path toolkit_program(const Tools& tools, const std::string& name);

struct Target {
  Path folder;  // where the compiler runs. The other paths are relative to it.
  Path source;
  std::string architecture;
  Command options;                 // what to make, and where
  std::string standard = "c++20";  // empty for C
  sys::Limits limits = {};
};

struct Compiled : sys::Outcome {
  // The files that were read. After a failure some may be missing, but not the one that is blamed.
  std::vector<Path> inputs = {};
};

Compiled compile(const Tools& tools, const Target& target);

// False too if nvcc cannot build for it.
bool is_newer(const Tools& tools, const std::string& architecture, const std::string& than);

// A newer architecture for which a target that has failed to compile does so, or nothing. The
// target is left built for it.
std::string newer_architecture_for(const Tools& tools, Target target, const sys::Outcome& failure);

// Makes the object that a program needs beside those that were compiled with -rdc=true.
sys::Outcome link_device_code(const Tools& tools, const Path& folder,
                              const std::string& architecture, const Command& objects,
                              const std::string& output);

// Runs ptxas on PTX that may have been made for another architecture. Its output has the resources
// of each kernel if the options ask for them.
sys::Outcome assemble(const Tools& tools, const Path& ptx, const std::string& architecture,
                      const Command& options);

// An instruction of the card's own, and its files and lines, innermost call first.
struct MachineInstruction {
  std::vector<std::pair<std::string, int>> trace;
  std::string text;
};
using Listing = std::map<std::string, std::vector<MachineInstruction>>;  // by kernel

// Empty if that nvdisasm cannot read what ptxas makes.
Listing disassemble(const Tools& tools, const Path& nvdisasm, const Path& ptx,
                    const std::string& architecture, const Command& options);

// Compiles C++ that the workbook has generated, in `folder`. Returns the object's name.
std::string compile_generated(const Tools& tools, const Path& folder, const std::string& name,
                              const std::string& source, const Path& include_folder);

sys::Outcome link(const Tools& tools, const Path& folder, const Path& program,
                  const Command& inputs);

// The external symbols of object files. The options are nm's, such as --undefined-only.
using Symbols = std::set<std::string>;
Symbols symbols(const Tools& tools, const Command& options, const Command& files);

}  // namespace toolchain
