// Gradescope's export: a folder for each submission, and a file that says whose each is.
#pragma once

#include <vector>

#include "common/course/classroom/intake/roster.hpp"

namespace classes {

// Takes that file and the folders that it lists out of `paths`, and returns who handed those in. A
// group's submission goes to each of its members. With no such file, it takes nothing.
std::vector<Student> take_gradescope_students(std::vector<Path>& paths);

}  // namespace classes
