#include "common/course/classroom/gradebook/course_sheet.hpp"

#include "common/course/classroom/gradebook/submissions.hpp"

namespace classes {

CourseSheet::CourseSheet(const tool::Catalog& catalog, const SheetOptions& options)
    : script_{"python3", "-B", catalog.root / "common/course/classroom/gradebook/sheets/fill.py",
              absolute(options.file), "--column=" + options.column} {
  if (!options.encoding.empty()) script_.push_back("--encoding=" + options.encoding);
  run_script({});
}

Json CourseSheet::json_of(const Entry& entry) {
  const Student& student = entry.student;
  Json uploads = Json::array();
  for (const Upload& upload : student.uploads) uploads.push_back(upload.path.filename());
  return {{"name", shown(student.name)},
          {"id", shown(student.id)},
          {"email", student.email},
          {"origin", student.origin},
          {"uploads", uploads},
          {"points", number_or_null(entry.points)},
          {"open_points", entry.open_points},
          {"feedback", entry.feedback}};
}

Json CourseSheet::match(std::vector<Student>& students) const {
  Json list = Json::array();
  for (const Student& student : students) list.push_back(json_of({student}));
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "students.json", tool::json_text(list));
  run_script({"--match", scratch / "students.json", "--out", scratch.path()});
  const Json found = Json::parse(sys::read_file(scratch / "matched.json"));
  const Json& late = found.at("late");
  for (std::size_t i = 0; i < students.size(); ++i) {
    if (!late.at(i).is_null()) students[i].late = late[i].get<bool>();
  }
  return found.at("rows");
}

void CourseSheet::add(const Row& row, const Scale& scale, const Path& feedback) {
  entries_.push_back({row.student, row.total(), scale.still_open(row), feedback});
}

CourseSheet::Outcome CourseSheet::fill(const Gradebook& book, const Scale& scale,
                                       WrittenFiles& files) const {
  Json students = Json::array();
  for (const Entry& entry : entries_) students.push_back(json_of(entry));
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "grades.json",
                  tool::json_text({{"out_of", scale.out_of()}, {"students", students}}));
  Outcome outcome = run_script({"--grades", scratch / "grades.json", "--out", scratch.path()});
  files.write_keeping_previous(book.folder / "gradebook.csv",
                               sys::read_file(scratch / "gradebook.csv"));
  if (exists(scratch / "feedback.zip")) {
    files.write(book.folder / "feedback.zip", sys::read_file(scratch / "feedback.zip"));
  } else {
    files.remove(book.folder / "feedback.zip");
  }
  return outcome;
}

CourseSheet::Outcome CourseSheet::run_script(const Command& arguments) const {
  constexpr int needs_a_person = 3;  // not 1, with which Python itself fails
  const sys::Outcome outcome = sys::run(Command{"env", "PYTHONUTF8=1"} + script_ + arguments);
  if (!outcome.succeeded() && outcome.code != needs_a_person)
    throw std::runtime_error(sys::trimmed(outcome.output));
  return {outcome.output, !outcome.succeeded()};
}

}  // namespace classes
