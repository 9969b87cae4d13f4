#include "common/course/classroom/gradebook/submissions.hpp"

namespace classes {
namespace {

Json stored(const Student& student, const Intake& intake) {
  Json uploads = Json::array();
  for (const Upload& upload : student.uploads) uploads.push_back(upload.path.filename());
  Json problems = Json::object();
  for (const auto& [exercise, problem] : intake.problems)
    problems[exercise] = {{"status", problem.status}, {"cause", problem.cause}};
  return {{"name", student.name},
          {"id", student.id},
          {"email", student.email},
          {"key", student.key},
          {"origin", student.origin},
          {"late", student.late ? Json(*student.late) : Json()},
          {"handed_in", student.handed_in},
          {"uploads", uploads},
          {"problems", problems},
          {"notes", intake.notes},
          {"fingerprint", intake.fingerprint},
          {"tests", intake.tests},
          {"chosen_files", intake.chosen_files}};
}

Student student_from(const Json& json) {
  Student student{.name = json.at("name"),
                  .id = json.at("id"),
                  .late = std::nullopt,
                  .key = json.at("key"),
                  .origin = json.at("origin"),
                  .email = json.at("email"),
                  .handed_in = json.at("handed_in")};
  if (!json.at("late").is_null()) student.late = json.at("late").get<bool>();
  for (const Json& name : json.at("uploads")) student.uploads.push_back({name.get<Path>(), {}});
  return student;
}

Intake intake_from(const Json& json) {
  Intake intake;
  for (const auto& [exercise, problem] : json.at("problems").items())
    intake.problems[exercise] = {problem.at("status"), problem.at("cause")};
  json.at("notes").get_to(intake.notes);
  json.at("fingerprint").get_to(intake.fingerprint);
  json.at("tests").get_to(intake.tests);
  json.at("chosen_files").get_to(intake.chosen_files);
  return intake;
}

}  // namespace

Submissions Submissions::load(const Gradebook& book) {
  const Json json = load_fields(file_in(book));
  Submissions all;
  json.at("exercises").get_to(all.exercises);
  all.sheet_rows = json.at("sheet_rows");
  for (const Json& student : json.at("students")) {
    all.students.push_back(student_from(student));
    all.intakes.push_back(intake_from(student));
  }
  return all;
}

void Submissions::save(const Gradebook& book) const {
  Json list = Json::array();
  for (std::size_t i = 0; i < students.size(); ++i) list.push_back(stored(students[i], intakes[i]));
  store_fields(file_in(book),
               {{"exercises", exercises}, {"students", list}, {"sheet_rows", sheet_rows}});
}

}  // namespace classes
