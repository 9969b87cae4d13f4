// The lines of the grader's explanations that lessons quote. See README.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/support/files.hpp"

namespace corpus {

// By name of case.
std::map<std::string, std::vector<std::string>> quotations(const sys::Path& root);

}  // namespace corpus
