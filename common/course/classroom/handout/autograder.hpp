// The autograder for Gradescope: packing it, and what it does with a submission.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "common/course/classroom/intake/names.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

// What the instructor chose. It travels in the archive, as autograder.json.
struct Assignment {
  std::vector<std::string> what = {};
  std::uint64_t seed = 0;
  int seconds = 600;  // after which Gradescope stops the run

  std::string text() const;
  static Assignment load(const Path& file);
};

// The rest of the time is for Gradescope's own start and end.
inline constexpr double usable_share = 0.9;

// An exercise may take one of this many parts of the time that is left. So one that hangs costs no
// other its grade, and the last leaves time for the reference solution.
inline int parts_of_time(std::size_t exercises_left) {
  return static_cast<int>(std::min<std::size_t>(exercises_left + 1, 4));
}

// Throws unless this copy can make an autograder, and may write it to `file`.
void check_autograder_request(const tool::Catalog& catalog, const Path& file);

// Grades the reference solutions, to measure them. Throws if one fails, or if a submission could
// need more time than the assignment has.
void require_enough_time(const tool::Catalog& catalog, const Assignment& assignment);

int pack_autograder(const tool::Catalog& catalog, const Path& file, const Assignment& assignment);

// Must run as root. Returns 0 if every exercise has passed, and otherwise 1. If the machine is at
// fault, it throws and writes no results: Gradescope then reports an error of the autograder, where
// any results would be taken for a grade.
int run_autograder(const tool::Catalog& catalog, const Assignment& assignment,
                   const Path& submission, const Path& results);

}  // namespace classes
