// What the simulator needs from the container in which nvcc embeds an object's device code.
#pragma once

#include <string>

#include "common/simulator/engine/code.hpp"

namespace sim {

// Throws Unsupported if there is none in plain text.
std::string embedded_ptx(const void* fat_binary);

// What ptxas gave the kernel. It is empty if there is no machine code.
MachineCode machine_code_of(const void* fat_binary, std::string_view symbol);

}  // namespace sim
