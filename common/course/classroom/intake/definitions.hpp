// Tells what a file is for from the functions that it defines, whatever it is called.
#pragma once

#include <set>
#include <string>

#include "common/course/classroom/intake/submission.hpp"

namespace classes {

struct Definitions {
  std::set<std::string> functions = {};  // of the host, in namespace workbook, as an answer's is
  bool has_main = false;
};

// Empty for a file that cannot be read, or is not code from start to end.
Definitions definitions_in(const File& file);

}  // namespace classes
