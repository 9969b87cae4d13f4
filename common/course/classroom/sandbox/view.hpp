// The part of the file system that a sandbox can see: only what grading needs, all of it read-only.
#pragma once

#include <vector>

#include "common/course/classroom/intake/names.hpp"
#include "common/tool/catalog.hpp"

namespace classes {

// The programs, libraries and objects that the catalog names.
std::vector<Path> grader_files(const tool::Catalog& catalog);

// Bubblewrap's options for the system, the toolchain, the grader, the chapters and `shown`.
// `hidden` is covered up where one of those happens to hold it.
sys::Command view_options(const tool::Catalog& catalog, const std::vector<Path>& shown,
                          const std::vector<Path>& hidden);

}  // namespace classes
