// The part of a ClassRun that writes its results.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/course/classroom/class_run.hpp"
#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/reports/class_pages.hpp"
#include "common/course/judge/answer.hpp"

namespace classes {

Row ClassRun::row_of(std::size_t student) const {
  const std::size_t count = submissions_.students.size();
  const bool is_added = student >= count;
  Student own = is_added ? decisions_.added[student - count] : submissions_.students[student];
  if (!decisions_.late.empty()) own.late = decisions_.late[student];
  Intake nothing;
  for (const tool::Exercise& exercise : exercises_)
    nothing.problems[exercise.name] = {"empty", "nothing was handed in"};
  return make_row(catalog_, book_, exercises_, own,
                  is_added ? nothing : submissions_.intakes[student],
                  decisions_.adjustments[student]);
}

// What the summary says about the class as a whole.
std::string ClassRun::remarks(const Scale& scale) const {
  std::string text;
  if (scale.left_out() > 0) {
    text += fmt::format("\n{:g} points could not be graded for anyone, so a full score is {:g}.\n",
                        scale.left_out(), scale.out_of());
  }
  for (const std::string& warning : decisions_.warnings) text += "\n" + shown(warning) + "\n";
  if (needs_download_) {
    text +=
        "\nThe exercises or the 'files' in the course file have changed. These grades do not "
        "follow "
        "that change yet: run the command again with this assignment's download.\n";
  }
  std::set<Path> absent;
  for (const Path& folder : children(book_.folder / "answers")) absent.insert(folder.filename());
  for (const Student& student : submissions_.students) absent.erase(student.key);
  for (const Student& student : decisions_.added) absent.erase(student.key);
  if (!absent.empty()) {
    text +=
        "\nThese students were in an earlier download but are not in this one, so they are "
        "not in grades.csv:\n";
  }
  for (const Path& key : absent) text += "  " + key.string() + "\n";
  return text;
}

Grades ClassRun::report(WrittenFiles& files) {
  const std::size_t count = decisions_.adjustments.size();
  const bool has_course = !options_.course.empty();
  Scale scale;
  for (std::size_t i = 0; i < count; ++i) scale.add(row_of(i));
  Grades grades{needs_download_ ? 1 : 0, scale.out_of()};
  std::string csv = csv_heading(exercises_, has_course);
  Summary summary;
  ClassPages pages(catalog_, book_, exercises_, scale, options_.title, plan_.seed);
  for (std::size_t i = 0; i < count; ++i) {
    const Row row = row_of(i);
    const Path feedback_file = book_.feedback(row.student.key);
    csv += csv_line(row, has_course);
    summary.add(row, scale);
    pages.add(row);
    files.write(feedback_file, feedback(catalog_, book_, row, scale, plan_.seed));
    if (sheet_) sheet_->add(row, scale, feedback_file);
    const int status = row.status == graded ? 0 : row.status == not_graded ? 2 : 1;
    grades.status = std::max(grades.status, status);
    grades.totals.push_back(scale.still_open(row) > 0 ? std::nullopt : row.total());
  }
  std::string text = summary.text(plan_.seed, scale) + remarks(scale);

  const Path spreadsheet = book_.folder / "grades.csv";
  files.write_keeping_previous(spreadsheet, csv);
  if (sheet_) {
    const auto [filled, needs_a_person] = sheet_->fill(book_, scale, files);
    text += "\n" + filled;
    grades.status = std::max(grades.status, needs_a_person ? 1 : 0);
  }
  files.save();  // the pages can take a while, and the run may be stopped meanwhile
  text += "\n" + pages.write(files, submissions_, has_download() && options_.regrade);
  files.write(book_.folder / "summary.txt", text);
  files.save();
  fmt::print("\n{}{}\nThe grades are in {}.{}\n", text, files.report(),
             tool::display_path(spreadsheet),
             grades.status == 2 ? " Run this again to retry those that were not graded." : "");
  return grades;
}

}  // namespace classes
