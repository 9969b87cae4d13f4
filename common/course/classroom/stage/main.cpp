// workbook-stage FOLDER [CHAPTER...] puts a handout's files and its book in a new folder. If the
// folder's name is empty, it only has those chapters built.
#include <set>

#include "common/course/classroom/handout/handout.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/support/console.hpp"

int main(int argc, char** argv) {
  return sys::exit_status_of([&] {
    if (argc < 2) throw std::runtime_error("this program is started by ./workbook package");
    const auto catalog = tool::Catalog::of_this_program();
    const sys::Path folder = argv[1];
    const sys::Command names(argv + 2, argv + argc);
    const classes::Files files = classes::handout_files(catalog, names);
    if (!folder.empty()) {
      if (exists(folder)) throw std::runtime_error(folder.string() + " exists already");
      classes::students_book(catalog, files, folder);
      return 0;
    }
    std::set<std::string> chapters;
    for (const tool::Exercise& exercise : catalog.select(names)) chapters.insert(exercise.chapter);
    tool::build_targets({chapters.begin(), chapters.end()});
    return 0;
  });
}
