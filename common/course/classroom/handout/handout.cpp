#include "common/course/classroom/handout/handout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "common/course/classroom/intake/names.hpp"

namespace classes {
namespace {

namespace fs = std::filesystem;
using Chapters = std::set<std::string>;

Chapters chosen_chapters(const tool::Catalog& catalog, const std::vector<std::string>& names) {
  Chapters chapters;
  for (const tool::Exercise& exercise : catalog.select(names)) {
    chapters.insert(exercise.chapter);
    for (const std::string& name : names) {
      if (Path(name).stem() != exercise.name) continue;
      throw std::runtime_error(fmt::format("a handout holds whole chapters, and '{}' is part of {}",
                                           name, exercise.chapter));
    }
  }
  return chapters;
}

bool is_folder_of_chapter(const Path& path) {
  static const std::regex chapter(R"((chapters|tests)/ch\d+)");
  return std::regex_match(path.string(), chapter);
}

// A book that was built among the sources may be the instructor's edition.
std::vector<Path> pages_of_book(const Path& manifest, const Path& folder) {
  std::vector<Path> pages = nlohmann::json::parse(sys::read_file(manifest)).at("files");
  for (Path& page : pages) page = folder / page;
  return pages;
}

}  // namespace

bool is_for_students(const Path& path) {
  // Listed, so that grades, downloads and drafts that lie beside them stay behind.
  static const std::set<Path> top{
      "workbook",      "README.md",   "LICENSE", "CMakeLists.txt", "CMakePresets.json",
      "book",          "chapters",    "common",  "tests",          ".gitignore",
      ".clang-format", ".clang-tidy", ".clangd", ".devcontainer",  ".gitattributes",
      ".vscode"};
  // The instructor's own files and what is close to an answer, with any copy that an editor has
  // made of them.
  static const std::regex withheld(
      R"((chapters/[^/]+/#?(solution|instructor)|tests/corpus|tests/profile/gpu|common/templates).*|tests/[^/]+/hidden([^/.]*|[^/.]*/.*|\..*))"
      R"(|.*/cuda-workbook[^/]*\.pdf|.*/\.(?!clang-).*|.*(~|\.orig))",
      std::regex::icase);
  return top.contains(*path.begin()) && !std::regex_match(path.string(), withheld);
}

Files handout_files(const tool::Catalog& catalog, const std::vector<std::string>& names) {
  const Chapters chapters = chosen_chapters(catalog, names);
  Files files;
  std::vector<Path> built;
  const auto options = fs::directory_options::follow_directory_symlink;
  for (auto entry = fs::recursive_directory_iterator(catalog.root, options); entry != end(entry);
       ++entry) {
    const Path path = entry->path().lexically_relative(catalog.root);
    if (path.filename() == ".book.json")
      std::ranges::copy(pages_of_book(*entry, path.parent_path()), std::back_inserter(built));
    if (!is_for_students(path) ||
        (is_folder_of_chapter(path) && !chapters.contains(path.filename()))) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() && !is_folder_of_chapter(path)) {
      entry.disable_recursion_pending();
      const Path target = (path.parent_path() / read_symlink(*entry)).lexically_normal();
      if (is_for_students(target))
        files[path] = *entry;
      else if (!is_within(fs::weakly_canonical(*entry), fs::canonical(catalog.root)))
        fmt::print("{} is a link that leads out of the workbook, so it is left out.\n",
                   path.string());
    } else if (entry->is_regular_file()) {
      files[path] = *entry;
    }
  }
  for (const Path& page : built) files.erase(page);
  return files;
}

void require_solutions(const tool::Catalog& catalog) {
  if (is_directory(catalog.root / "solutions")) return;
  throw std::runtime_error(
      "this is a students' copy. A class is graded from the instructor's, whose solutions tell a "
      "faulty machine from a wrong answer");
}

}  // namespace classes
