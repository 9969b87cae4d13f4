#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "common/course/classroom/handout/handout.hpp"

namespace classes {
namespace {

using ByChapter = std::map<std::string, std::vector<std::string>>;  // the names of its exercises

std::string students_readme(const tool::Catalog& catalog, const ByChapter& chapters) {
  std::vector<std::string> rows;
  for (const auto& [chapter, exercises] : chapters) {
    const Path lesson = Path("chapters") / chapter / "README.md";
    const std::string title = sys::lines_of(sys::read_file(catalog.root / lesson)).at(0).substr(2);
    rows.push_back(
        fmt::format("| [{}]({}) | `{}` |", title, lesson.string(), fmt::join(exercises, "`, `")));
  }
  std::string text = sys::read_file(catalog.root / "common/course/classroom/handout/README.md");
  boost::replace_all(text, "@CHAPTERS@", fmt::format("{}", fmt::join(rows, "\n")));
  boost::replace_all(text, "@FIRST@", chapters.begin()->second.front());
  return text;
}

// For common/cmake/Handout.cmake.
std::string list_of(const Files& files) {
  std::string text = "format 1\n";
  for (const Path& name : files | std::views::keys) text += name.string() + '\n';
  return text;
}

}  // namespace

int handout_command(const tool::Catalog& catalog, const Path& file,
                    const std::vector<std::string>& chapters) {
  Files files = handout_files(catalog, chapters);
  require_archive_name(file);
  // A workbook deletes its .unpacked when it is first used, so nobody's work has that file.
  sys::check_outputs({{file, "handout", archive_with({"cuda-workbook/.unpacked"})}});
  ByChapter chosen;
  for (const tool::Exercise& exercise : catalog.select(chapters)) {
    chosen[exercise.chapter].push_back(exercise.name);
  }

  const sys::ScratchFolder scratch;
  const auto add_text = [&](const Path& name, const std::string& text) {
    sys::write_file(files[name] = scratch / name, text);
  };
  files.merge(students_book(catalog, files, scratch / "stage"));
  files[".github/workflows/grade.yml"] = catalog.root / "common/course/classroom/handout/grade.yml";
  add_text("README.md", students_readme(catalog, chosen));
  add_text(".unpacked", list_of(files));

  Files entries;
  for (const auto& [name, source] : files) entries["cuda-workbook" / name] = source;
  pack(file, entries);
  fmt::print("{} holds {} in {} files, and unpacks to cuda-workbook/.\n", file.string(),
             fmt::join(chosen | std::views::keys, ", "), entries.size());
  return 0;
}

}  // namespace classes
