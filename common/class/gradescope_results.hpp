// A student's row, as the results.json that Gradescope shows them.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "common/class/row.hpp"

namespace classes {

// `answers` is the folder of the files that were graded.
nlohmann::ordered_json gradescope_results(const tool::Catalog& catalog, const Row& row,
                                          const Path& answers, std::uint64_t seed);

}  // namespace classes
