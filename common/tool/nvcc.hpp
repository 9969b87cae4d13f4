// Runs nvcc on an answer, in its scratch folder.
#pragma once

#include "common/tool/answer.hpp"

namespace tool {

// `architecture` reads like "80". The options say what to make, and where. It fails if the answer
// includes a solution or a hidden test.
sys::Outcome run_nvcc(const Toolchain& tools, const Answer& answer, const std::string& architecture,
                      const Command& options);

// Tries the cards that are newer than sm_80, for which the answer has failed to build.
bool builds_for_newer_card(const Toolchain& tools, const Answer& answer, const Command& options,
                           const sys::Outcome& on_sm_80);

// Whether PTX for sm_80 has only instructions that sm_75 has too.
bool suits_sm_75(const Toolchain& tools, const Path& ptx);

}  // namespace tool
