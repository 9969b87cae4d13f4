// Compiles an answer in its scratch folder, and turns what the compiler says into checks.
#pragma once

#include "common/course/judge/answer.hpp"

namespace tool {

// The options say what to make, and where.
toolchain::Target target_of(const Answer& answer, const std::string& architecture,
                            const Command& options);

// Fails if the answer includes a solution or a hidden test.
sys::Outcome compile_answer(const Toolchain& tools, const Answer& answer,
                            const std::string& architecture, const Command& options);

// The first error, or the warnings. Throws if the fault is the machine's and not the code's.
Check judge_compilation(const sys::Outcome& nvcc, const Answer& answer);

// Failed if a line of host code reads a variable that has no value.
Check unset_host_variable(const sys::Outcome& nvcc, const Answer& answer);

}  // namespace tool
