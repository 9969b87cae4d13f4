// What `run` and `profile` are asked to work on: a program, or one case of an exercise.
#pragma once

#include "common/cli/programs/commands.hpp"
#include "common/course/judge/result.hpp"

namespace tool {

bool names_program(const Catalog& catalog, const Command& what);

struct ChosenCase {
  Exercise exercise;
  Path folder;       // that holds the answer
  Command settings;  // name=number
};

ChosenCase case_to_run(const Catalog& catalog, const RunOptions& options);

// Prints the failures and returns the exit status. Throws if something could not be checked.
int show_checks(const std::vector<Check>& checks, const Exercise& exercise);

}  // namespace tool
