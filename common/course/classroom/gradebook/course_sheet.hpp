// The instructor's Canvas export or Moodle worksheet. The scripts in sheets/ read it and fill it
// in.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/gradebook/row.hpp"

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

  void add(const Row& row, const Path& feedback);

  struct Outcome {
    std::string report;
    bool needs_a_person = false;
  };

  // Writes gradebook.csv and feedback.zip.
  Outcome fill(const Gradebook& book) const;

 private:
  Outcome run_script(const Command& arguments) const;

  struct Entry {
    Student student;
    std::optional<double> points;
    Path feedback;
  };

  Command script_;
  std::vector<Entry> entries_;
  double out_of_ = 0;
  double out_of_without_gpu_ = 0;
  bool used_gpu_ = false;
};

}  // namespace classes
