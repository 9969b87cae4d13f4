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

// The course file's word that this file is the answer to an exercise.
struct ChosenFile {
  std::string name;
  std::string where;  // the course file and its line
};
using ChosenFiles = std::map<std::string, ChosenFile>;  // by exercise

std::map<std::string, std::string> chosen_names(const ChosenFiles& chosen);

struct Intake {
  std::map<std::string, Problem> problems;  // by exercise
  std::vector<std::string> notes;
  std::string fingerprint;                        // of the files that were taken
  std::map<std::string, std::string> tests = {};  // a fingerprint of each exercise's
  std::map<std::string, std::string> chosen_files = {};

  std::string fingerprint_for(const std::string& exercise) const {
    return tests.contains(exercise) ? fingerprint + tests.at(exercise) : fingerprint;
  }
};

// Replaces `folder` with one that is laid out like exercises/. Throws if a chosen file is not
// there.
Intake take_answers(const tool::Catalog& catalog, const Student& student, const Path& folder,
                    const ChosenFiles& chosen = {});

}  // namespace classes
