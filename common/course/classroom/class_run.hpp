// One assignment, from its download to its folder of grades.
#pragma once

#include <optional>
#include <vector>

#include "common/course/classroom/class_options.hpp"
#include "common/course/classroom/gradebook/submissions.hpp"
#include "common/course/classroom/jobs/plan.hpp"

namespace classes {

// What the course file means for an assignment.
struct Decisions {
  std::vector<Student> added = {};  // they have a mark, but no submission
  // Both of these are for the download's students, followed by the added ones.
  std::vector<std::optional<bool>> late = {};
  std::vector<Adjustments> adjustments = {};
  std::vector<std::string> warnings = {};
};

struct Grades {
  int status = 0;  // as class_command() returns it
  double out_of = 0;
  std::vector<std::optional<double>> totals = {};  // in the order of the adjustments
};

// With no submissions among the options, it grades nothing. It then writes the folder's reports
// again, from the results that are stored there.
class ClassRun {
 public:
  // Checks the options, and writes nothing.
  ClassRun(const tool::Catalog& catalog, ClassOptions options);

  // Locks the folder, and finds out who the students are.
  void open();

  const Gradebook& book() const { return book_; }
  const std::vector<tool::Exercise>& exercises() const { return exercises_; }
  const Submissions& submissions() const { return submissions_; }

  // Throws if a chosen file is not in its student's submission.
  void apply(Decisions decisions);

  // Grades what has changed, and writes the reports.
  Grades finish();

 private:
  bool has_download() const { return !options_.submissions.empty(); }
  void read_download();
  void read_stored_submissions();
  void take_in(WrittenFiles& files);
  void plan_for(const Student& student, const Intake& intake);
  bool gpu_could_add_to(const Mark& mark, const tool::Exercise& exercise) const;
  void grade(WrittenFiles& files);

  // In class_report.cpp.
  Row row_of(std::size_t student) const;
  std::string remarks(const Scale& scale) const;
  Grades report(WrittenFiles& files);

  const tool::Catalog& catalog_;
  ClassOptions options_;
  std::vector<tool::Exercise> exercises_;
  Gradebook book_;
  Plan plan_;
  std::optional<FolderLock> lock_;
  std::optional<CourseSheet> sheet_;
  std::vector<Sandbox> sandboxes_;
  Submissions submissions_;
  Decisions decisions_;
  bool needs_download_ = false;  // to carry out a change in the course file
};

}  // namespace classes
