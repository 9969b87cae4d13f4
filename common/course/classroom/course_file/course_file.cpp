#include "common/course/classroom/course_file/course_file.hpp"

#include <algorithm>

#include "common/course/classroom/gradebook/csv.hpp"
#include "common/course/classroom/python.hpp"

namespace classes {
namespace {

Adjustments adjustments_from(const Json& json) {
  const auto mark_from = [](const Json& mark) {
    return HandMark{mark.at("points"), mark.at("reason")};
  };
  Adjustments adjustments{json.at("penalty"), json.at("lateness")};
  for (const auto& [exercise, mark] : json.at("marks").items())
    adjustments.marks[exercise] = mark_from(mark);
  if (!json.at("total").is_null()) adjustments.total = mark_from(json.at("total"));
  for (const auto& [exercise, file] : json.at("files").items())
    adjustments.files[exercise] = {file.at("name"), file.at("where")};
  return adjustments;
}

Decisions decisions_from(const Json& json) {
  Decisions decisions;
  json.at("warnings").get_to(decisions.warnings);
  for (const Json& added : json.at("added")) {
    Student student{
        .name = added.at("name"), .id = added.at("id"), .late = {}, .origin = added.at("origin")};
    student.key = key_for(student);
    decisions.added.push_back(student);
  }
  for (const Json& own : json.at("adjustments")) {
    const Json& late = own.at("late");
    decisions.late.push_back(late.is_null() ? std::nullopt : std::optional(late.get<bool>()));
    decisions.adjustments.push_back(adjustments_from(own));
  }
  return decisions;
}

}  // namespace

CourseFile::CourseFile(const tool::Catalog& catalog, const Path& file)
    : catalog_(catalog), request_({{"file", absolute(file)}, {"shown_as", file}}) {
  const Json outline = ask_python(catalog, "course_file", "outline", request_);
  title_ = outline.at("title");
  for (const Json& json : outline.at("assignments")) assignments_.push_back(assignment_from(json));
}

CourseAssignment CourseFile::assignment_from(const Json& json) const {
  const auto setting = [&](const char* key, const char* part = "text") {
    return json.value(key, Json::object()).value(part, "");
  };
  const auto path = [&](const char* key) {
    const Path folder = request_.at("shown_as").get<Path>().parent_path();
    return setting(key).empty() ? Path() : folder / setting(key);
  };
  std::vector<std::string> what;
  for (const Json& exercise : json.at("exercises")) {
    what.push_back(exercise.at("text"));
    try {
      catalog_.select({what.back()});
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(exercise.at("where").get<std::string>() + ": " + error.what());
    }
  }
  return {json.at("name"),
          what.empty() ? what : names_of(catalog_.select(what)),
          path("submissions"),
          {path("gradebook"), setting("column"), setting("gradebook_encoding")},
          setting("gradebook", "where")};
}

const CourseAssignment* CourseFile::find(const std::string& name) const {
  const auto found = std::ranges::find(assignments_, name, &CourseAssignment::name);
  return name.empty() || found == assignments_.end() ? nullptr : &*found;
}

void CourseFile::add(const std::string& assignment, const ClassRun& run) {
  Json& download = request_["downloads"][assignment];
  for (const tool::Exercise& exercise : run.exercises())
    download["points"][exercise.name] = exercise.points;
  for (const Student& student : run.submissions().students) {
    download["students"].push_back({{"name", shown(student.name)},
                                    {"id", shown(student.id)},
                                    {"email", student.email},
                                    {"key", student.key},
                                    {"origin", student.origin},
                                    {"late", student.late ? Json(*student.late) : Json()},
                                    {"handed_in", student.handed_in}});
  }
  download["sheet_rows"] = run.submissions().sheet_rows;
}

std::map<std::string, Decisions> CourseFile::decide() const {
  const Json answer = ask_python(catalog_, "course_file", "decide", request_);
  std::map<std::string, Decisions> all;
  for (const auto& [name, json] : answer.items()) all[name] = decisions_from(json);
  return all;
}

std::string CourseFile::totals(const std::map<std::string, Grades>& grades) const {
  Json request = request_;
  std::vector<std::string> heading{"student", "id"};
  for (const CourseAssignment& assignment : assignments_) {
    const auto own = grades.find(assignment.name);
    if (own == grades.end()) continue;
    heading.push_back(assignment.name);  // which has no comma, quote or formula
    Json& json = request["grades"][assignment.name];
    json["out_of"] = own->second.out_of;
    for (const auto& total : own->second.totals) json["totals"].push_back(number_or_null(total));
  }
  std::string text =
      byte_order_mark + csv_row(heading + Command{"total", "out_of", "percent", "notes"});
  for (const Json& row : ask_python(catalog_, "course_file", "total", request)) {
    std::vector<std::string> fields{text_field(row.at("student")), text_field(row.at("id"))};
    for (const Json& number : row.at("numbers"))
      fields.push_back(number.is_null() ? "" : number_field(number.get<double>()));
    text += csv_row(fields + Command{text_field(row.at("notes"))});
  }
  return text;
}

}  // namespace classes
