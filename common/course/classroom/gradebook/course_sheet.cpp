#include "common/course/classroom/gradebook/course_sheet.hpp"

#include <nlohmann/json.hpp>

namespace classes {

using Json = nlohmann::ordered_json;

NLOHMANN_JSON_SERIALIZE_ENUM(Origin, {{Origin::by_hand, "by hand"},
                                      {Origin::canvas, "Canvas"},
                                      {Origin::moodle, "Moodle"},
                                      {Origin::gradescope, "Gradescope"}})

CourseSheet::CourseSheet(const tool::Catalog& catalog, const SheetOptions& options)
    : script_{"python3", "-B", catalog.root / "common/course/classroom/gradebook/sheets/fill.py",
              absolute(options.file), "--column=" + options.column} {
  if (!options.encoding.empty()) script_.push_back("--encoding=" + options.encoding);
  run_script({});
}

void CourseSheet::add(const Row& row, const Path& feedback) {
  entries_.push_back(
      {row.student, row.status == graded ? std::optional(row.points) : std::nullopt, feedback});
  out_of_ = row.max_points;
  out_of_without_gpu_ = 0;
  for (const Cell& cell : row.cells) {
    out_of_without_gpu_ += points_without_gpu(cell.exercise);
    used_gpu_ = used_gpu_ || !cell.mark.gpu.empty();
  }
}

CourseSheet::Outcome CourseSheet::fill(const Gradebook& book) const {
  Json students = Json::array();
  for (const auto& [student, points, feedback] : entries_) {
    Json total;
    if (points) total = *points;
    Json uploads = Json::array();
    for (const Upload& upload : student.uploads) uploads.push_back(upload.path.filename());
    students.push_back({{"name", shown(student.name)},
                        {"id", shown(student.id)},
                        {"email", student.email},
                        {"origin", student.origin},
                        {"uploads", uploads},
                        {"points", total},
                        {"feedback", feedback}});
  }
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "grades.json",
                  tool::json_text({{"out_of", out_of_},
                                   {"within_reach", used_gpu_ ? out_of_ : out_of_without_gpu_},
                                   {"students", students}}));
  return run_script({"--grades", scratch / "grades.json", "--out", book.folder});
}

CourseSheet::Outcome CourseSheet::run_script(const Command& arguments) const {
  constexpr int needs_a_person = 3;  // not 1, with which Python itself fails
  const sys::Outcome outcome = sys::run(Command{"env", "PYTHONUTF8=1"} + script_ + arguments);
  if (!outcome.succeeded() && outcome.code != needs_a_person)
    throw std::runtime_error(sys::trimmed(outcome.output));
  return {outcome.output, !outcome.succeeded()};
}

}  // namespace classes
