#include "common/tool/withheld.hpp"

#include <cctype>
#include <set>

namespace tool {

std::vector<Path> withheld_folders(const Catalog& catalog) {
  std::set<Path> names{"solutions", "tests/corpus", "tests/class", "common/templates"};
  // Any of these may be a link to a folder outside the workbook.
  for (const Exercise& exercise : catalog.exercises) {
    const Path chapter = exercise.chapter;
    names.insert({"solutions" / chapter, "solutions/plain" / chapter, "tests" / chapter / "hidden",
                  "chapters" / chapter / "solution", "chapters" / chapter / "tests/hidden"});
  }
  std::set<Path> folders;
  for (const Path& name : names) {
    std::error_code unreadable;  // as it is for the user that runs a student's code
    const Path folder = weakly_canonical(catalog.root / name, unreadable);
    if (!unreadable) folders.insert(folder);
  }
  return {folders.begin(), folders.end()};
}

std::vector<Path> prerequisites_in(const std::string& rules) {
  std::set<std::string> words;
  std::string word;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const std::string pair = rules.substr(i, 2);
    if (pair == "\\ " || pair == "\\\t" || pair == "\\#" || pair == "$$") {
      word += rules[++i];
    } else if (pair == "\\\n" || std::isspace(static_cast<unsigned char>(rules[i])) != 0) {
      if (!word.empty() && !word.ends_with(':')) words.insert(word);
      word.clear();
    } else {
      word += rules[i];
    }
  }
  return {words.begin(), words.end()};
}

}  // namespace tool
