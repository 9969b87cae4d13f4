#include "common/course/judge/lessons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace tool {
namespace {

// Nothing if no section of the chapter covers the topic.
std::string section_on(const Catalog& catalog, const std::string& chapter,
                       const std::string& topic) {
  std::string heading;
  for (const std::string& line :
       sys::lines_of(sys::read_file(catalog.root / "chapters" / chapter / "README.md"))) {
    if (line.starts_with("## ") || line.starts_with("### ")) {
      heading = sys::trimmed(line.substr(line.find(' ')));
    } else if (line.starts_with("<!-- topics:") &&
               line.find(" " + topic + " ") != std::string::npos) {
      return fmt::format("chapter {}, \"{}\"", chapter_number(chapter), heading);
    }
  }
  return "";
}

}  // namespace

std::string section_to_read(const Catalog& catalog, const Exercise& exercise,
                            const std::string& topic) {
  // The first chapter to cover a topic does so in general, and later ones for their own exercises.
  std::vector<std::string> chapters;
  for (const Exercise& other : catalog.exercises) {
    if (other.chapter > exercise.chapter || std::ranges::count(chapters, other.chapter) > 0)
      continue;
    chapters.insert(other.chapter == exercise.chapter ? chapters.begin() : chapters.end(),
                    other.chapter);
  }
  // A section that is marked EXERCISE:TOPIC takes that topic for one exercise.
  for (const std::string& wanted : {exercise.name + ":" + topic, topic, exercise.name}) {
    for (const std::string& chapter : chapters) {
      if (std::string found = section_on(catalog, chapter, wanted); !found.empty()) return found;
    }
  }
  return fmt::format("chapter {}", chapter_number(exercise.chapter));
}

std::string first_section_on(const Catalog& catalog, const std::string& topic) {
  for (const Exercise& exercise : catalog.exercises) {
    if (std::string found = section_on(catalog, exercise.chapter, topic); !found.empty())
      return found;
  }
  return "book/manual/profiling.md";
}

std::vector<std::string> hints_for(const Catalog& catalog, const Exercise& exercise) {
  std::vector<std::string> hints;
  bool inside = false;
  for (const std::string& line :
       sys::lines_of(sys::read_file(catalog.chapter_folder(exercise) / "hints.md"))) {
    if (line.starts_with("## ")) inside = line == "## " + exercise.name;
    if (!inside || line.empty()) continue;
    if (std::isdigit(static_cast<unsigned char>(line[0])) != 0) {
      hints.push_back(line.substr(line.find(' ') + 1));
    } else if (!hints.empty()) {
      hints.back() += "\n" + sys::trimmed(line);
    }
  }
  return hints;
}

}  // namespace tool
