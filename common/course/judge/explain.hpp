// Writes a result out for a person.
#pragma once

#include <string>

#include "common/course/judge/grader.hpp"

namespace tool {

// `points` replaces the words on its points, if it is not empty.
std::string explain(const Catalog& catalog, const Exercise& exercise, const Grading& grading,
                    const Result& result, std::string points = "");

// A failed check's places, message and advice, indented.
std::string explain_failure(const Check& check);

// "passed", "FAILED", "not started" or "not checked".
std::string status_words(Status status);

// "8 of 10 points, 2 ungraded".
std::string points_text(double points, double ungraded, double max_points);

// The first failure, once for each of its lines, as a compiler would put it. `file` is the answer.
std::string problems_of(const Result& result, const Path& file);

// In quotes, if a shell needs them.
std::string shell_word(const std::string& text);

}  // namespace tool
