// Takes a student's answers out of their submission, and says what could not be taken.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/intake/roster.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

// Why an exercise has no grade.
struct Problem {
  std::string status;  // a word for the spreadsheet
  std::string cause;
};

struct Intake {
  std::map<std::string, Problem> problems;  // by exercise
  std::vector<std::string> notes;
  std::string fingerprint;                        // of the files that were taken
  std::map<std::string, std::string> tests = {};  // a fingerprint of each exercise's

  std::string fingerprint_for(const std::string& exercise) const {
    return tests.contains(exercise) ? fingerprint + tests.at(exercise) : fingerprint;
  }
};

// Replaces `folder` with one that is laid out like exercises/.
Intake take_answers(const tool::Catalog& catalog, const Student& student, const Path& folder);

}  // namespace classes
