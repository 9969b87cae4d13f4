// The autograder for Gradescope: packing it, and what it does with a submission.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/course/classroom/intake/names.hpp"
#include "common/tool/catalog.hpp"

namespace classes {

// What the instructor chose. It travels in the archive, as autograder.json.
struct Assignment {
  std::vector<std::string> what = {};
  std::uint64_t seed = 0;
  int seconds = 600;  // after which Gradescope stops the run, and gives 0

  std::string text() const;
  static Assignment load(const Path& file);
};

int pack_autograder(const tool::Catalog& catalog, const Path& file, const Assignment& assignment);

// Must run as root. `results` is complete and valid from the start, and is replaced after each
// exercise. Returns 0 if every exercise has passed, and otherwise 1.
int run_autograder(const tool::Catalog& catalog, const Assignment& assignment,
                   const Path& submission, const Path& results);

}  // namespace classes
