// The instructor's Canvas export or Moodle worksheet. The scripts in sheets/ read it and fill it
// in.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/gradebook/scale.hpp"
#include "common/course/classroom/gradebook/written_files.hpp"

namespace classes {

struct SheetOptions {
  Path file = {};  // empty if there is none
  std::string column = {};
  std::string encoding = {};
};

class CourseSheet {
 public:
  // Throws if the file cannot be filled in, so that the instructor hears of it before the grading.
  CourseSheet(const tool::Catalog& catalog, const SheetOptions& options);

  // Sets who was late, which Moodle's download does not say but its worksheet does. Returns the
  // sheet's students, for the course file.
  Json match(std::vector<Student>& students) const;

  void add(const Row& row, const Scale& scale, const Path& feedback);

  struct Outcome {
    std::string report;
    bool needs_a_person = false;
  };

  // Writes gradebook.csv and feedback.zip.
  Outcome fill(const Gradebook& book, const Scale& scale, WrittenFiles& files) const;

 private:
  Outcome run_script(const Command& arguments) const;

  struct Entry {
    Student student;
    std::optional<double> points = {};
    double open_points = 0;
    Path feedback = {};
  };

  static Json json_of(const Entry& entry);

  Command script_;
  std::vector<Entry> entries_;
};

}  // namespace classes
