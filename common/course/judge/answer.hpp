// A student's answer, copied to a scratch folder. The copy cannot change while it is graded, and
// its paths are plain: nvcc passes them through a shell.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/course/judge/catalog.hpp"
#include "common/course/judge/result.hpp"

namespace tool {

bool is_source_ending(const std::string& ending);  // such as ".cuh"

// False if the file is missing, or is the skeleton but for white space.
bool is_started(const Catalog& catalog, const Exercise& exercise, const Path& folder);

// Where a solution is tuned beyond what its hints teach, the plain model answer is in this folder.
inline Path plain_folder(const Catalog& catalog) { return catalog.root / "solutions/plain"; }

// The exercises that have a plain model answer.
std::vector<Exercise> with_plain_answers(const Catalog& catalog, std::vector<Exercise> exercises);

std::uint32_t checksum(const Path& file);

// How a folder is written in a report: relative to the present one if it is inside that.
std::string display_path(const Path& path);

class Answer {
 public:
  Answer(const Catalog& catalog, Exercise exercise, const Path& folder);

  const Exercise& exercise() const { return exercise_; }
  const Path& scratch() const { return scratch_.path(); }

  // Relative to scratch(), where compilers run.
  Path source() const { return "exercises" / exercise_.file(); }

  // Whether `file`, as a compiler or a program spells it, is one of the student's.
  bool owns(const Path& file) const { return within_answers(file).has_value(); }

  // Whether `file`, spelled in the same way, is a solution or a hidden test.
  bool may_not_include(const Path& file) const;

  std::optional<Location> locate(const Path& file, int line) const;

  // Turns the copy's paths in a compiler's or a program's output back into the student's.
  std::string with_student_paths(std::string text) const;

  // Notes that the answer includes `file`, if that is the student's.
  void depends_on(const Path& file);
  const std::map<std::string, std::uint32_t>& sources() const { return sources_; }

 private:
  std::optional<Path> within_answers(const Path& file) const;

  Exercise exercise_;
  std::string shown_folder_;
  std::vector<Path> withheld_;
  sys::ScratchFolder scratch_;
  std::map<std::string, std::uint32_t> sources_;
};

}  // namespace tool
