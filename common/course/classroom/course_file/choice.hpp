// Works out from the command line which assignment of a course is meant.
#pragma once

#include "common/course/classroom/course_file/course_file.hpp"

namespace classes {

// Null means all of them. An assignment's name is taken out of `options`. Throws if there is doubt.
const CourseAssignment* choose_assignment(const tool::Catalog& catalog, const CourseFile& course,
                                          ClassOptions& options);

}  // namespace classes
