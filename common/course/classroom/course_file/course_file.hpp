// The instructor's course.yml. The Python in this folder reads it and applies its rules.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/class_run.hpp"

namespace classes {

struct CourseAssignment {
  std::string name;                    // empty if the file has no list of assignments
  std::vector<std::string> exercises;  // may be empty only in that case
  Path submissions;                    // may be empty, and need not exist yet
  SheetOptions sheet;
  std::string where_sheet;  // the file and line that name the gradebook
};

// Each of these throws an error that names the line, if the file has a mistake.
class CourseFile {
 public:
  CourseFile(const tool::Catalog& catalog, const Path& file);

  const std::string& title() const { return title_; }
  const std::vector<CourseAssignment>& assignments() const { return assignments_; }
  bool has_term() const { return !assignments_[0].name.empty(); }
  const CourseAssignment* find(const std::string& name) const;  // or null

  // Tell it of every assignment that has submissions, before asking for decisions.
  void add(const std::string& assignment, const ClassRun& run);
  std::map<std::string, Decisions> decide() const;

  // The text of term.csv.
  std::string totals(const std::map<std::string, Grades>& grades) const;

 private:
  CourseAssignment assignment_from(const Json& json) const;

  const tool::Catalog& catalog_;
  Json request_;
  std::string title_;
  std::vector<CourseAssignment> assignments_;
};

}  // namespace classes
