#include "common/course/judge/withheld.hpp"

#include <set>

namespace tool {

std::vector<Path> withheld_folders(const Catalog& catalog) {
  std::set<Path> names{"solutions", "tests/corpus", "tests/class", "common/templates"};
  // Any of these may be a link to a folder outside the workbook.
  for (const Exercise& exercise : catalog.exercises) {
    const Path chapter = exercise.chapter;
    names.insert({"solutions" / chapter, "solutions/plain" / chapter, "tests" / chapter / "hidden",
                  "chapters" / chapter / "solution", "chapters" / chapter / "tests/hidden"});
    for (const Path object : exercise.judges.hidden_objects) names.insert(object.parent_path());
  }
  std::set<Path> folders;
  for (const Path& name : names) {
    std::error_code unreadable;  // as it is for the user that runs a student's code
    const Path folder = weakly_canonical(catalog.root / name, unreadable);
    if (!unreadable) folders.insert(folder);
  }
  return {folders.begin(), folders.end()};
}

}  // namespace tool
