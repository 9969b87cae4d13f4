// Grades one student, and lets a failure stand only if the machine is seen to be sound.
#pragma once

#include "common/course/classroom/jobs/plan.hpp"

namespace classes {

void mark_student(const tool::Catalog& catalog, const Gradebook& book, const Plan& plan,
                  const Sandbox& sandbox, const Job& job);

}  // namespace classes
