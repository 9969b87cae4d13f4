// Tells from the names in a download who handed in what.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/course/classroom/intake/names.hpp"

namespace classes {

// A file, folder or archive of a student's.
struct Upload {
  Path path;
  Path name;                 // without what Canvas or Moodle put before it
  std::uint64_t number = 0;  // Canvas's, which is larger for a later upload
};

// Whose ids these are, since each system numbers the same student differently.
enum class Origin { by_hand, canvas, moodle, gradescope };

struct Student {
  std::string name;
  std::string id;
  std::optional<bool> late;
  std::vector<Upload> uploads = {};
  bool handed_in_twice = false;  // as a folder and an archive, say
  std::string namesake = {};     // another student, whose name differs only in letter case
  std::string key = {};          // a file name that is this student's alone, from run to run
  Origin origin = Origin::by_hand;
  std::string email = {};
  std::string handed_in = {};  // the time, as Gradescope writes it
};

std::string key_for(const Student& student);

// In order of name. `ignored` is the folder of grades, which may lie among the submissions.
std::vector<Student> list_students(const Path& download, const Path& ignored = {});

}  // namespace classes
