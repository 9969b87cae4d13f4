#include "common/course/classroom/handout/handout.hpp"

#include <fmt/format.h>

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

// The instructor's own files, with any copy that an editor has made of them.
bool is_withheld(const Path& path) {
  static const std::regex withheld(
      R"((chapters/[^/]+/#?(solution|instructor)|common/templates).*)"
      R"(|tests/[^/]+/hidden([^/.]*|[^/.]*/.*|\..*)|.*/(\.(?!clang-)|__pycache__).*|.*(~|\.orig))",
      std::regex::icase);
  return std::regex_match(path.string(), withheld);
}

// Such as a picture or a file of data.
bool is_linked_from_lesson(const tool::Catalog& catalog, const Path& path) {
  if (*path.begin() != "chapters" || std::distance(path.begin(), path.end()) < 3) return false;
  const Path chapter = Path("chapters") / *std::next(path.begin());
  const std::string link = "](" + path.lexically_relative(chapter).string() + ")";
  const Path lesson = catalog.root / chapter / "README.md";
  return exists(lesson) && sys::read_file(lesson).find(link) != std::string::npos;
}

}  // namespace

bool is_for_students(const Path& path) {
  // Everything that is not listed stays behind: drafts, exams, grades and the project's own tests.
  // A folder is listed along with its files.
  static const std::regex listed(
      R"(workbook|README\.md|CHANGELOG\.md|LICENSE|CMakeLists\.txt|CMakePresets\.json|pyproject\.toml)"
      R"(|\.(gitignore|gitattributes|clang-format|clang-tidy|clangd))"
      R"(|\.devcontainer(/Dockerfile|/[^/]+\.json)?|\.vscode(/[^/]+\.json)?)"
      // The grader.
      R"(|common(/[^/.]+)*(/CMakeLists\.txt|/help\.txt|/\.clang-format)?)"
      R"(|common/.+/[^/]+\.(cpp|hpp|h|cu|cuh|cmake|in|sh|py|css|html|md|yml))"
      // The book's sources.
      R"(|book(/(README\.md|glossary\.md|CMakeLists\.txt|Doxyfile|build\.sh|colab\.ipynb))?)"
      R"(|book/builder(/[^/]+\.py)?|book/manual(/[^/]+\.md)?|book/theme(/[^/]+\.(css|js|typ|xml))?)"
      R"(|book/(figures|results(/[^/.]+)?)(/[^/]+\.(svg|png|jpe?g|gif|csv|txt|md))?)"
      // The lessons.
      R"(|chapters(/marking\.json|/\.clang-format)?)"
      R"(|chapters/ch\d+(/(README\.md|hints\.md|CMakeLists\.txt|[^/]+\.(hpp|h|cuh)|tests))?)"
      R"(|chapters/ch\d+/(skeleton|examples|lab|generate)(/.+)?)"
      // Their public tests.
      R"(|tests(/ch\d+(/[^/]+\.(cpp|hpp|h|cuh|inc|inl)|/rivals\.cu)?)?)");
  return std::regex_match(path.string(), listed) && !is_withheld(path);
}

Files handout_files(const tool::Catalog& catalog, const std::vector<std::string>& names) {
  const Chapters chapters = chosen_chapters(catalog, names);
  Files files;
  const auto options = fs::directory_options::follow_directory_symlink;
  for (auto entry = fs::recursive_directory_iterator(catalog.root, options); entry != end(entry);
       ++entry) {
    const Path path = entry->path().lexically_relative(catalog.root);
    const bool is_in_chapter =
        entry.depth() >= 2 && (*path.begin() == "chapters" || *path.begin() == "tests");
    const bool is_listed = is_for_students(path);
    if (is_withheld(path) || (!is_listed && !is_in_chapter) ||
        (is_folder_of_chapter(path) && !chapters.contains(path.filename()))) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink() && !is_folder_of_chapter(path)) {
      entry.disable_recursion_pending();
      const Path target = (path.parent_path() / read_symlink(*entry)).lexically_normal();
      if (is_listed && is_for_students(target))
        files[path] = *entry;
      else if (!is_within(fs::weakly_canonical(*entry), fs::canonical(catalog.root)))
        fmt::print("{} is a link that leads out of the workbook, so it is left out.\n",
                   path.string());
    } else if (entry->is_regular_file()) {
      if (is_listed || is_linked_from_lesson(catalog, path))
        files[path] = *entry;
      else
        fmt::print("{} is not a file that students need, so it is left out.\n", path.string());
    }
  }
  return files;
}

Files students_book(const tool::Catalog& catalog, const Files& files, const Path& stage) {
  for (const auto& [name, source] : files) {
    create_directories((stage / name).parent_path());
    copy(source, stage / name, fs::copy_options::copy_symlinks);
  }
  const Path book = stage / "book/html";
  if (sys::run_attached({"env", "WORKBOOK_BUILD=" + catalog.build.string(), stage / "book/build.sh",
                         "--quiet", "--out", book}) != 0) {
    throw std::runtime_error("the students' book did not build, so there is no handout");
  }
  Files pages;
  for (const auto& entry : fs::recursive_directory_iterator(book)) {
    if (entry.is_regular_file()) pages[entry.path().lexically_relative(stage)] = entry;
  }
  return pages;
}

void require_solutions(const tool::Catalog& catalog) {
  if (is_directory(catalog.root / "solutions")) return;
  throw std::runtime_error(
      "this is a students' copy. Grade a class in the instructor's copy, because the grader uses "
      "the solutions to check that the machine works");
}

}  // namespace classes
