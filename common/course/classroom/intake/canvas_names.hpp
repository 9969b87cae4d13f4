// The names in Canvas's download: STUDENT[_LATE]_USER_FILE_NAME for an upload, where USER and FILE
// are numbers, and STUDENT[_LATE]_USER_text.html for a text entry.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/intake/names.hpp"

namespace classes {

struct CanvasName {
  std::string student;  // or their group
  std::string id;
  bool late = false;
  std::uint64_t file_number = 0;  // larger for a later upload, and 0 for a text entry or a link
  std::string upload;
};

// For those of the paths that Canvas has named. They are read together, because one name alone can
// have two readings.
std::map<Path, CanvasName> read_canvas_names(const std::vector<Path>& paths);

}  // namespace classes
