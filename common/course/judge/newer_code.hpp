// Code for a newer card than the one that it is built for.
#pragma once

#include "common/course/judge/places.hpp"

namespace tool {

// Whether the simulator has all of that architecture's kinds of instruction.
bool is_simulated(const std::string& architecture);

// "needs a newer card...", for code that has failed to compile for one and builds for the other.
std::string need_of_newer_card(const std::string& architecture, const std::string& newer,
                               const sys::Outcome& failure);

// Whether the file asks which architecture it is built for.
bool mentions_architecture(const Path& file);

// A note on the lines that only a newer card would run, as under #if __CUDA_ARCH__ >= 900, or
// nothing. The file is preprocessed for each newer architecture, and the user's lines are compared.
// The target's options must not name an output.
std::string note_on_newer_code(const Toolchain& tools, const toolchain::Target& target,
                               const Locator& locator);

}  // namespace tool
