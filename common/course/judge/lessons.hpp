// What the chapters' Markdown has to say about a failure or an exercise.
#pragma once

#include <string>
#include <vector>

#include "common/course/judge/catalog.hpp"

namespace tool {

// Such as: chapter 2, "The ragged last block". A lesson lists what a section covers in a comment
// below its heading, <!-- topics: out-of-bounds tail-unwritten -->, so a pointer cannot dangle.
// Looks for the topic in the exercise's chapter, then in the earlier ones from the first, and then
// for the exercise's name.
std::string section_to_read(const Catalog& catalog, const Exercise& exercise,
                            const std::string& topic);

// The same, in any chapter. The manual's page on profiles covers what no lesson does.
std::string first_section_on(const Catalog& catalog, const std::string& topic);

// The numbered items under the exercise's heading in hints.md.
std::vector<std::string> hints_for(const Catalog& catalog, const Exercise& exercise);

}  // namespace tool
