// ./workbook class with a course file: each assignment in a folder of its own, and term.csv.
#pragma once

#include "common/course/classroom/class_options.hpp"

namespace classes {

// The course file that this folder was last graded with, or an empty path. A run that forgets
// --course would otherwise drop every penalty and hand-set mark.
Path course_of(const Path& folder);

// Returns the worst status of any assignment.
int grade_course(const tool::Catalog& catalog, const ClassOptions& options);

}  // namespace classes
