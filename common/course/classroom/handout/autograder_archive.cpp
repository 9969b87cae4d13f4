#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/row.hpp"
#include "common/course/classroom/handout/autograder.hpp"
#include "common/course/classroom/handout/handout.hpp"
#include "common/course/classroom/intake/archives.hpp"

namespace classes {
namespace {

constexpr int assignment_format = 1;

void add_folder(const tool::Catalog& catalog, const Path& folder, Files& files) {
  if (!is_directory(catalog.root / folder)) return;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(catalog.root / folder)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(catalog.root)] = canonical(entry.path());
  }
}

Files workbook_for(const tool::Catalog& catalog, const std::vector<tool::Exercise>& exercises) {
  std::vector<std::string> chapters;
  chapters.reserve(exercises.size());
  for (const tool::Exercise& exercise : exercises) chapters.push_back(exercise.chapter);
  Files files = handout_files(catalog, chapters);
  // Gradescope may unpack a link as a file, and the build needs none.
  std::erase_if(files, [](const auto& file) { return is_symlink(file.second); });
  for (const std::string& chapter : chapters) {
    add_folder(catalog, Path("solutions") / chapter, files);
    add_folder(catalog, Path("tests") / chapter / "hidden", files);
  }
  return files;
}

}  // namespace

std::string Assignment::text() const {
  return tool::json_text(
      {{"format", assignment_format}, {"what", what}, {"seed", seed}, {"seconds", seconds}});
}

Assignment Assignment::load(const Path& file) {
  const auto json = nlohmann::json::parse(sys::read_file(file));
  if (json.at("format") != assignment_format)
    throw std::runtime_error(file.string() + " is from another release of the workbook");
  return {json.at("what"), json.at("seed"), json.at("seconds")};
}

void check_autograder_request(const tool::Catalog& catalog, const Path& file) {
  require_solutions(catalog);
  if (file.extension() != ".zip") {
    throw std::runtime_error(
        fmt::format("Gradescope takes only a zip file, so '{}' should end in .zip", file.string()));
  }
  sys::check_outputs({{file, "autograder", archive_with({"autograder.json", "run_autograder"})}});
}

int pack_autograder(const tool::Catalog& catalog, const Path& file, const Assignment& assignment) {
  check_autograder_request(catalog, file);
  const std::vector<tool::Exercise> exercises = catalog.select(assignment.what);
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "autograder.json", assignment.text());
  for (const auto& [script, name] :
       {std::pair{"setup.sh", "setup.sh"}, {"run_autograder.sh", "run_autograder"}}) {
    copy_file(catalog.root / "common/course/classroom/handout/gradescope" / script, scratch / name);
    permissions(scratch / name,
                std::filesystem::perms::owner_all);  // which a checkout may have lost
  }
  Files entries;
  for (const Path& own : children(scratch.path())) entries[own.filename()] = own;
  for (const auto& [name, source] : workbook_for(catalog, exercises)) {
    entries["cuda-workbook" / name] = source;
  }
  pack(file, entries);

  double points = 0;
  for (const tool::Exercise& exercise : exercises) points += points_without_gpu(exercise);
  fmt::print(
      "{} grades {} exercise{} with seed {}, within {} minutes.\n"
      "In Gradescope, set the autograder's points to {:g}, which leaves out those for speed.\n"
      "It holds the solutions and the hidden tests, so keep it from students.\n",
      file.string(), exercises.size(), exercises.size() == 1 ? "" : "s", assignment.seed,
      assignment.seconds / 60, points);
  return 0;
}

}  // namespace classes
