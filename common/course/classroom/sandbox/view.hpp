// The part of the file system that a sandbox can see: only what grading needs, all of it read-only.
#pragma once

#include <vector>

#include "common/course/classroom/intake/names.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

// The programs, libraries and objects that every exercise needs, and those of one exercise.
std::vector<Path> shared_grader_files(const tool::Catalog& catalog);
std::vector<Path> judge_files(const tool::Judges& judges);

// Bubblewrap's options for the system, the toolchain, the grader, the chapters and `shown`.
// No folder is mounted that holds the home folder, the workbook or one of `hidden`. Throws if one
// of `shown` does.
sys::Command view_options(const tool::Catalog& catalog, const std::vector<Path>& shown,
                          const std::vector<Path>& hidden);

}  // namespace classes
