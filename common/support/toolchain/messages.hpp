// Reads what nvcc, g++ and the linker print. No other code looks at their text.
#pragma once

#include <string>
#include <vector>

#include "common/support/process.hpp"

namespace toolchain {

struct Message {
  sys::Path file = {};  // as the compiler spells it; empty if it names none
  int line = 0;
  std::string text = {};
};

// If there is no error, the text is the output's first line.
Message first_error(const sys::Outcome& compiler);

// The first error and the lines after it, with what replaces anything there that CUDA has removed.
// Throws if the fault is the machine's and not the code's.
std::string errors_in(const sys::Outcome& compiler, const sys::Limits& limits = {});

// A line for each, with its place.
std::string warnings_in(const sys::Outcome& compiler);

// Failures that a caller can do something about.
enum class Trouble {
  punctuation,           // which no flag or card would change
  device_lambda,         // needs --extended-lambda
  instruction,           // that ptxas refuses for this card
  symbol_of_other_file,  // in device code, which needs -rdc
  extern_variable,       // declared and then defined in one file, which needs -rdc too
  launch_in_kernel,      // which needs the device's runtime
  conflicting_declaration,
  new_gcc  // newer than nvcc accepts
};
bool shows(const sys::Outcome& compiler, Trouble trouble);

// The <header> that could not be found, or nothing.
std::string missing_library_header(const sys::Outcome& compiler);

// A line of host code that reads a variable with no value, as nvcc and g++ agree. The text is the
// variable's name.
std::vector<Message> unset_host_variables(const sys::Outcome& compiler);

// In order, each once.
std::vector<std::string> undefined_functions(const sys::Outcome& linker);

// The files in the rules that g++ writes for Make.
std::vector<sys::Path> prerequisites_in(const std::string& rules);

}  // namespace toolchain
