// Calls the Python packages in this folder, through python.sh.
#pragma once

#include <string>

#include "common/course/classroom/gradebook/gradebook.hpp"

namespace classes {

// Throws, with what the package printed, if it fails.
Json ask_python(const tool::Catalog& catalog, const std::string& package, const std::string& step,
                const Json& request);

}  // namespace classes
