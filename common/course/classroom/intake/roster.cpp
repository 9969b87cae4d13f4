#include "common/course/classroom/intake/roster.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <map>
#include <regex>
#include <stdexcept>

#include "common/course/classroom/intake/canvas_names.hpp"

namespace classes {
namespace {

// A group's folder has the group's name and number. Moodle's default group has no number.
std::optional<Student> from_moodle(const Path& path) {
  static const std::regex moodle(R"((.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*))");
  const std::string name = path.filename();
  std::smatch parts;
  if (!std::regex_match(name, parts, moodle)) return std::nullopt;
  return Student{.name = parts[1],
                 .id = parts[2],
                 .late = std::nullopt,
                 .uploads = {{path, parts.str(3)}},
                 .origin = Origin::moodle};
}

Student from_canvas(const Path& path, const CanvasName& name) {
  return {.name = name.student,
          .id = name.id,
          .late = name.late,
          .uploads = {{path, name.upload, name.file_number}},
          .origin = Origin::canvas};
}

// Gradescope's keys are Ruby's symbols, and a roster need not have ids.
std::string field(const YAML::Node& map, const std::string& name) {
  const YAML::Node value = map[":" + name];
  return value && value.IsScalar() ? sys::trimmed(value.Scalar()) : "";
}

Student submitter(const YAML::Node& person) {
  const std::string sid = field(person, "sid");
  const std::string email = field(person, "email");
  return {.name = field(person, "name"),
          .id = sid.empty() ? email : sid,
          .late = std::nullopt,
          .origin = Origin::gradescope,
          .email = email};
}

// Gradescope's export has a folder for each submission, and a file that says whose each is. Takes
// those out of `paths`, and returns who handed them in. A group's submission goes to each of its
// members. With no such file, it takes nothing.
std::vector<Student> take_gradescope_students(std::vector<Path>& paths) try {
  const auto metadata = std::ranges::find_if(paths, is_gradescope_metadata);
  if (metadata == paths.end()) return {};
  const YAML::Node submissions = YAML::Load(sys::read_file(*metadata));
  if (!submissions.IsMap()) throw YAML::Exception(submissions.Mark(), "it lists no submissions");
  paths.erase(metadata);

  std::vector<Student> students;
  for (const auto& submission : submissions) {
    const auto folder =
        std::ranges::find(paths, Path(submission.first.as<std::string>()), &Path::filename);
    const YAML::Node people = submission.second[":submitters"];
    for (const YAML::Node& person : people) {
      students.push_back(submitter(person));
      students.back().handed_in = field(submission.second, "created_at");
      if (folder != paths.end()) students.back().uploads = {{*folder, folder->filename()}};
    }
    if (folder != paths.end() && people && people.size() > 0) paths.erase(folder);
  }
  return students;
} catch (const YAML::Exception& error) {
  throw std::runtime_error(
      fmt::format("Gradescope's submission_metadata.yml cannot be read ({})", error.what()));
}

Student by_hand(const Path& path) {
  // Not "-1": team-1 and team-2 are different students.
  static const std::regex copy_number(R"( \(\d\)$)");
  Path name = path.filename();
  while (!is_directory(path) && is_archive(name)) name = name.stem();
  return {std::regex_replace(name.string(), copy_number, ""),
          "",
          std::nullopt,
          {{path, path.filename()}}};
}

bool is_part_of_an_answer(const Path& path) {
  static const std::regex folder(R"(exercises|ch\d\d)", std::regex::icase);
  return is_directory(path) && std::regex_match(path.filename().string(), folder);
}

// What lies at the top, or in the one folder that was packed around it all.
std::vector<Path> top_entries(const Path& folder, const Path& ignored) {
  std::vector<Path> paths = children(folder);
  std::erase_if(paths, [&](const Path& path) { return is_litter(path) || path == ignored; });
  if (paths.size() != 1 || !is_directory(paths[0]) || from_moodle(paths[0])) return paths;

  const std::vector<Path> inner = top_entries(paths[0], ignored);
  const auto holds_files = [](const Path& path) { return is_directory(path) || is_archive(path); };
  const auto is_exported = [](const Path& path) {
    return from_moodle(path) || !read_canvas_names({path}).empty() || is_gradescope_metadata(path);
  };
  const auto is_work = [](const Path& path) {
    return is_part_of_an_answer(path) || is_source(path);
  };
  const bool is_class =
      std::ranges::any_of(inner, is_exported) ||
      (std::ranges::count_if(inner, holds_files) > 1 && std::ranges::none_of(inner, is_work));
  return is_class ? inner : paths;
}

std::string full_name(const Student& student) {
  return student.name + (student.id.empty() || student.name.empty() ? "" : "_") + student.id;
}

// A student appears once for each of their uploads.
std::vector<Student> owners_of(std::vector<Path> paths) {
  std::vector<Student> owners = take_gradescope_students(paths);
  const std::map<Path, CanvasName> canvas = read_canvas_names(paths);
  for (const Path& path : paths) {
    if (is_part_of_an_answer(path)) {
      throw std::runtime_error(
          "this looks like one student's work, since it holds " + path.filename().string() +
          "/. Name the folder that holds all the students', or use ./workbook grade --from");
    }
    owners.push_back(from_moodle(path).value_or(
        canvas.contains(path) ? from_canvas(path, canvas.at(path)) : by_hand(path)));
  }
  return owners;
}

}  // namespace

std::string key_for(const Student& student) {
  static const std::regex awkward(R"([<>:"/\\|?*]|^[-.=+@ ])");
  const std::string name = full_name(student);
  // The cut may split a character, so it comes first.
  std::string key = std::regex_replace(shown(name.substr(0, 160)), awkward, "_");
  if (!key.empty() && key == name && student.namesake.empty()) return key;
  return shown(key.substr(0, 160)) + "~" + digest(student.name + '/' + student.id).substr(0, 8);
}

std::vector<Student> list_students(const Path& download, const Path& ignored) {
  std::map<std::pair<std::string, std::string>, Student> by_name;
  for (const Student& found : owners_of(top_entries(download, ignored))) {
    const auto [place, is_new] = by_name.try_emplace({found.name, found.id}, found);
    if (is_new) continue;
    Student& student = place->second;
    std::ranges::copy(found.uploads, std::back_inserter(student.uploads));
    student.late = std::max(student.late, found.late);
    student.handed_in_twice = student.id.empty() && student.origin != Origin::moodle;
  }

  // Letter case alone does not keep files apart on Windows, nor tell that these are two people.
  std::map<std::string, Student*> by_folded_name;
  for (auto& [name, student] : by_name) {
    Student*& other = by_folded_name[boost::to_lower_copy(full_name(student))];
    if (other != nullptr) {
      other->namesake = student.name;
      student.namesake = other->name;
    }
    other = &student;
  }
  std::vector<Student> students;
  for (auto& [name, student] : by_name) {
    student.key = key_for(student);
    students.push_back(std::move(student));
  }
  return students;
}

}  // namespace classes
