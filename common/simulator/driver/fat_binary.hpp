// What the simulator needs from the container in which nvcc embeds an object's device code.
#pragma once

#include <string>

namespace sim {

// Throws Unsupported if there is none in plain text.
std::string embedded_ptx(const void* fat_binary);

// How many registers ptxas gave each thread of the kernel, or 0 if there is no machine code.
int registers_of(const void* fat_binary, std::string_view symbol);

}  // namespace sim
