// ./workbook class: from a download to a folder of grades.
#pragma once

#include "common/course/classroom/class_options.hpp"

namespace classes {

// Returns 0 if everyone has a grade, 1 if a submission needs a person, and 2 if the machine failed.
int class_command(const tool::Catalog& catalog, ClassOptions options);

// Only those chapters, so that a draft of another cannot get in the way.
void build_for_class(const std::vector<tool::Exercise>& exercises);

}  // namespace classes
