// The students' copy of the workbook.
#pragma once

#include <string>
#include <vector>

#include "common/course/classroom/intake/archives.hpp"
#include "common/course/judge/catalog.hpp"

namespace classes {

// Whether students may see this path, which is relative to the workbook's root.
bool is_for_students(const Path& path);

// What a handout of these chapters (none means all) takes from this workbook as it is. Nothing that
// a student edits is among it: common/cmake/Handout.cmake puts the skeletons in place.
Files handout_files(const tool::Catalog& catalog, const std::vector<std::string>& chapters);

// Copies the files to `stage`, and builds the book there, so that nothing withheld can get into it.
// Returns its pages.
Files students_book(const tool::Catalog& catalog, const Files& files, const Path& stage);

// Packs those, with the students' README, book and workflow.
int handout_command(const tool::Catalog& catalog, const Path& file,
                    const std::vector<std::string>& chapters);

// Throws if this is a students' copy.
void require_solutions(const tool::Catalog& catalog);

}  // namespace classes
