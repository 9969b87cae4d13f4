// Writes a small working exercise in every place, from common/templates.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <regex>

#include "common/cli/commands.hpp"
#include "common/course/judge/answer.hpp"

namespace tool {
namespace {

struct Part {
  Path file;
  const char* own_text;
  const char* opening = nullptr;  // for a file that the chapter's exercises share
};

// nvcc knows which words C++, CUDA and common/cuda have taken.
void require_free_name(const Catalog& catalog, const Path& contract, const std::string& name) {
  if (!std::regex_match(name, std::regex("[a-z][a-z0-9_]*")) ||
      std::regex_match(name, std::regex(R"(ch\d+)"))) {
    throw std::runtime_error("'" + name + "' is not a name for an exercise, such as prefix_sum");
  }
  if (std::ranges::count(catalog.exercises, name, &Exercise::name) != 0)
    throw std::runtime_error("there is an exercise called " + name + " already");
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "name.cu",
                  fmt::format("#include \"common/cuda/grid.hpp\"\n"
                              "namespace workbook {{ int block_size, double_each, {}; }}\n",
                              name));
  Command options{"-I" + catalog.root.string(), "-cuda"};
  if (exists(contract)) options = options + Command{"-include", contract};
  if (!compile(catalog.tools, {scratch.path(), "name.cu", catalog.tools.architecture, options})
           .succeeded())
    throw std::runtime_error("'" + name + "' means something else in C++ or in the workbook");
}

}  // namespace

int new_command(const Catalog& catalog, const std::string& chapter, const std::string& name) {
  if (!std::regex_match(chapter, std::regex(R"(ch\d\d)")) || chapter == "ch00")
    throw std::runtime_error("'" + chapter + "' is not a name for a chapter, such as ch50");
  const Path lesson = Path("chapters") / chapter;
  const Path answer = Path(chapter) / (name + ".cu");
  require_free_name(catalog, catalog.root / lesson / "contract.hpp", name);
  const std::vector<Part> parts{{lesson / "contract.hpp", "signature.hpp", "contract.hpp"},
                                {lesson / "README.md", "section.md", "lesson.md"},
                                {lesson / "hints.md", "three_hints.md", "hints.md"},
                                {lesson / "instructor.md", "", "instructor.md"},
                                {lesson / "skeleton" / answer.filename(), "skeleton.cu"},
                                {"exercises" / answer, "skeleton.cu"},
                                {"solutions" / answer, "solution.cu"},
                                {Path("tests") / chapter / (name + "_test.cpp"), "test.cpp"},
                                {Path("tests/corpus/wrong") / (name + ".cpp"), "wrong.cpp"},
                                {lesson / "CMakeLists.txt", "declaration.cmake", ""}};
  for (const Part& part : parts) {
    if (part.opening == nullptr && exists(symlink_status(catalog.root / part.file)))
      throw std::runtime_error(part.file.string() + " exists already, so nothing was written");
  }

  const auto filled = [&](const std::string& pattern) {
    std::string text = pattern.empty()
                           ? ""
                           : sys::read_file(catalog.root / "common/templates" / (pattern + ".in"));
    boost::replace_all(text, "@NAME@", name);
    boost::replace_all(text, "@CHAPTER@", chapter);
    boost::replace_all(text, "@NUMBER@", std::to_string(chapter_number(chapter)));
    return text;
  };
  for (const Part& part : parts) {
    const Path file = catalog.root / part.file;
    std::string text =
        exists(file) ? sys::read_file(file) : filled(part.opening != nullptr ? part.opening : "");
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    sys::write_file(file, text + filled(part.own_text));
    fmt::print("  {}\n", display_path(file));
  }
  for (const auto& [link, folder] :
       {std::pair("solution", "../../solutions"), {"tests", "../../tests"}}) {
    if (!exists(symlink_status(catalog.root / lesson / link)))
      create_directory_symlink(Path(folder) / chapter, catalog.root / lesson / link);
  }
  fmt::print(
      "These files make up {0}, ready for you to edit. Try: ./workbook grade {0} --from "
      "solutions\n",
      name);
  return 0;
}

}  // namespace tool
