#include "common/course/classroom/course_file/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace classes {
namespace {

std::string choices_in(const CourseFile& course) {
  std::string text = "Name one of the course file's assignments:";
  for (const CourseAssignment& each : course.assignments())
    text += fmt::format("\n  {} ({})", each.name, fmt::join(each.exercises, ", "));
  return text;
}

// Null unless exactly one matches.
const CourseAssignment* the_one(const CourseFile& course, const auto& matches) {
  const std::vector<CourseAssignment>& all = course.assignments();
  return std::ranges::count_if(all, matches) == 1 ? &*std::ranges::find_if(all, matches) : nullptr;
}

const CourseAssignment* named_by(const tool::Catalog& catalog, const CourseFile& course,
                                 const std::vector<std::string>& what) {
  const CourseAssignment* found = what.size() == 1 ? course.find(what[0]) : nullptr;
  if (found != nullptr) return found;
  const std::string doubt =
      fmt::format("'{}' is not an assignment. {}", fmt::join(what, " "), choices_in(course));
  std::vector<std::string> exercises;
  try {
    exercises = names_of(catalog.select(what));
  } catch (const std::runtime_error&) {
    throw std::runtime_error(doubt);
  }
  found = the_one(course, [&](const auto& each) { return each.exercises == exercises; });
  return found != nullptr ? found : throw std::runtime_error(doubt);
}

const CourseAssignment* owner_of(const CourseFile& course, const Path& download) {
  const CourseAssignment* listed = the_one(course, [&](const CourseAssignment& each) {
    return exists(each.submissions) && equivalent(each.submissions, download);
  });
  return listed != nullptr ? listed : course.find(real_folder(download).stem());
}

}  // namespace

const CourseAssignment* choose_assignment(const tool::Catalog& catalog, const CourseFile& course,
                                          ClassOptions& options) {
  if (!course.has_term()) return course.assignments().data();
  const bool is_download = exists(options.submissions);
  if (!is_download && options.what.empty() && course.find(options.submissions) != nullptr)
    return course.find(std::exchange(options.submissions, {}));
  if (!is_download && !options.submissions.empty()) {
    throw std::runtime_error(fmt::format("{} does not exist, and is not an assignment. {}",
                                         options.submissions.string(), choices_in(course)));
  }
  if (!options.what.empty()) return named_by(catalog, course, std::exchange(options.what, {}));

  const Path settings = Gradebook{options.out}.settings();
  for (const CourseAssignment* found :
       {is_download ? owner_of(course, options.submissions) : nullptr,
        course.find(load_fields(settings).value("assignment", "")),
        course.find(options.out.filename())}) {
    if (found != nullptr) return found;
  }
  if (course.assignments().size() == 1) return course.assignments().data();
  if (!is_download && !exists(settings) && options.sheet.file.empty()) return nullptr;
  throw std::runtime_error("it is not clear which assignment this is. " + choices_in(course));
}

}  // namespace classes
