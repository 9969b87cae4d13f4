// Finds the headers that an answer includes, among the files that came with it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/course/classroom/intake/submission.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

// A folder of answers: each file's place in it, and its text.
using Answers = std::map<Path, std::string>;

// More than one file could be the one that was meant.
struct Ambiguous : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The one text that all these files hold. Throws Ambiguous if they differ but for line endings.
std::string only_text(const std::vector<File>& files);

// Adds `file` at `place`, and each header that it includes at the place where it will be looked
// for. So an upload that has lost its folders, or a name's letter case, still builds.
void add_with_headers(const tool::Catalog& catalog, const Submission& submission, const File& file,
                      const Path& place, Answers& answers);

}  // namespace classes
