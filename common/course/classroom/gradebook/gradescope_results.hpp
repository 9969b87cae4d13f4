// A student's grades, as the results.json that Gradescope shows them.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "common/course/classroom/gradebook/row.hpp"

namespace classes {

// Gradescope adds up the scores, against a maximum that these results cannot lower. So every point
// gets a score, and the text says so where that is 0 only because a check could not run.
//
// `notes` are about the submission, and `answers` is the folder of the files that were graded.
nlohmann::ordered_json gradescope_results(const tool::Catalog& catalog,
                                          const std::vector<Cell>& cells,
                                          const std::vector<std::string>& notes,
                                          const Path& answers, std::uint64_t seed);

}  // namespace classes
