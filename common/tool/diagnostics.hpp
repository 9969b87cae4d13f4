// Reads what compilers, linkers and programs print.
#pragma once

#include <cstddef>
#include <string>

#include "common/tool/answer.hpp"

namespace tool {

// The first error, or the warnings. Throws if the fault is the machine's and not the code's.
Check judge_compilation(const sys::Outcome& nvcc, const Answer& answer);

// Failed if nvcc and g++ both say that a line of host code reads a variable that has no value.
Check unset_host_variable(const sys::Outcome& nvcc, const Answer& answer);

// The first function that a linker could not find, or nothing.
std::string undefined_function(const std::string& linker_output);

// All of them, in order.
std::vector<std::string> undefined_functions(const std::string& linker_output);

// A failed compiler's first few errors. Throws if the fault is the machine's.
std::string errors_in(const sys::Outcome& nvcc, const sys::Limits& limits = {});

// The file and line of a compiler's first error, or an empty path.
std::pair<Path, int> first_error_place(const sys::Outcome& nvcc);

// What a compiler's first error says, without its place.
std::string first_error(const sys::Outcome& nvcc);

// A few lines of a program's output, made safe for a terminal.
std::string first_lines(const std::string& output, std::size_t count);
std::string last_lines(const std::string& output, std::size_t count);

// The text without the control characters that could take over a terminal.
std::string printable(std::string text);

// "runs past the time limit", say. Nothing if the program ended by itself.
std::string limit_passed(const sys::Outcome& outcome, const sys::Limits& limits = {});

}  // namespace tool
