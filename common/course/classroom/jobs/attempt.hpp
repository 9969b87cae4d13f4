// One run of the worker in a sandbox.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/jobs/plan.hpp"

namespace classes {

// A mark for each of `exercises`. If the run as a whole fails, each is tried again alone, so that
// one bad file costs no other exercise its grade.
Marks attempt(const tool::Catalog& catalog, const Plan& plan, const Sandbox& sandbox,
              const Path& answers, const std::vector<std::string>& exercises);

}  // namespace classes
