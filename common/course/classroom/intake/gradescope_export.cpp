#include "common/course/classroom/intake/gradescope_export.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <stdexcept>

namespace classes {
namespace {

// The keys are Ruby's symbols, and a roster need not have ids.
std::string field(const YAML::Node& person, const std::string& name) {
  const YAML::Node value = person[":" + name];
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

}  // namespace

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
      if (folder != paths.end()) students.back().uploads = {{*folder, folder->filename()}};
    }
    if (folder != paths.end() && people && people.size() > 0) paths.erase(folder);
  }
  return students;
} catch (const YAML::Exception& error) {
  throw std::runtime_error(
      fmt::format("Gradescope's submission_metadata.yml cannot be read ({})", error.what()));
}

}  // namespace classes
