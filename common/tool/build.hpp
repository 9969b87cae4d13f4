// Compiles an answer, with nvcc and for the simulator, and links it with its tests.
#pragma once

#include <string>

#include "common/tool/answer.hpp"
#include "common/tool/machine.hpp"

namespace tool {

struct Build {
  Check check;             // nvcc's verdict, with the warnings if it passed
  Path simulator_program;  // empty if the simulator lacks something
  std::string simulator_lack;
  Path object;
  Check vendor_library;  // failed if the answer hands its work to one
  bool asks_about_card = false;
};

// Makes answer.o in the answer's scratch folder.
sys::Outcome run_nvcc(const Toolchain& tools, const Machine& machine, const Answer& answer,
                      const Command& options);

Build build_answer(const Toolchain& tools, const Machine& machine, Answer& answer,
                   bool for_debugger = false);

// Links a program for the GPU. If that fails, returns an empty path and fails the build's check.
Path link_for_gpu(const Toolchain& tools, const Answer& answer, Build& build, bool for_speed);

}  // namespace tool
