// What the simulator needs from the container in which nvcc embeds an object's device code.
#pragma once

#include <string>

#include "common/simulator/engine/code.hpp"

namespace sim {

// A text for each of the files that were linked into it. PTX that is compressed is left out.
struct EmbeddedPtx {
  std::vector<std::string_view> optimised;
  std::vector<std::string_view>
      unoptimised;  // empty unless every file has it: see with_debug_ptx()
};
EmbeddedPtx embedded_ptx(const void* fat_binary);

// Such as 80, or 0 if there is no PTX.
int architecture_of(const void* fat_binary);

// What ptxas gave the kernel. It is empty if there is no machine code.
MachineCode machine_code_of(const void* fat_binary, std::string_view symbol);

}  // namespace sim
