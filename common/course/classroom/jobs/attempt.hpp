// One run of the worker in a sandbox, and how far to believe it.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/jobs/plan.hpp"

namespace classes {

// A mark for each of `exercises`. If the run as a whole fails, each is tried again alone, so that
// one bad file costs no other exercise its grade.
Marks attempt(const tool::Catalog& catalog, const Plan& plan, const Sandbox& sandbox,
              const Path& answers, const std::vector<std::string>& exercises);

// The message of a failure that may well be the machine's, such as a full disk; or nothing.
std::string machine_trouble(const tool::Result& result);

}  // namespace classes
