// What is remembered of a student's work: one file for each exercise in .workbook/progress.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/course/judge/catalog.hpp"
#include "common/course/judge/result.hpp"

namespace tool {

struct Progress {
  std::optional<Result> result;  // of the latest grading
  std::size_t hints_seen = 0;
};

// Throws, and leaves the file alone, if it is damaged or in a newer format.
Progress load_progress(const Catalog& catalog, const Exercise& exercise);
void save_progress(const Catalog& catalog, const Exercise& exercise, const Progress& progress);
void remember(const Catalog& catalog, const Exercise& exercise, const Result& result);

// The latest result, unless a file that it depends on has been edited since.
std::optional<Result> current_result(const Catalog& catalog, const Exercise& exercise);

// The first of these that has not passed in its present form.
std::optional<Exercise> next_exercise(const Catalog& catalog,
                                      const std::vector<Exercise>& exercises);

}  // namespace tool
