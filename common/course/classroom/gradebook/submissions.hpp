// Who handed in what, as it was read from a download. The class's folder keeps this in
// submissions.json, so that its reports can be written again without the download.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "common/course/classroom/gradebook/gradebook.hpp"
#include "common/course/classroom/intake/intake.hpp"

namespace classes {

NLOHMANN_JSON_SERIALIZE_ENUM(Origin, {{Origin::by_hand, "by hand"},
                                      {Origin::canvas, "Canvas"},
                                      {Origin::moodle, "Moodle"},
                                      {Origin::gradescope, "Gradescope"}})

struct Submissions {
  std::vector<std::string> exercises = {};
  std::vector<Student> students = {};
  std::vector<Intake> intakes = {};  // one for each student
  Json sheet_rows = Json::array();   // from the gradebook; see course_file/downloads.py

  static Path file_in(const Gradebook& book) { return book.folder / "submissions.json"; }
  static Submissions load(const Gradebook& book);
  void save(const Gradebook& book) const;
};

}  // namespace classes
