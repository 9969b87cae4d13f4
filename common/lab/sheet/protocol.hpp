// What the driver and a chapter's program agree on. measure/main.cpp lists the requests.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "common/lab/measure/settings.hpp"

namespace lab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, min_size, max_size, precision, repeats, seed, once)

// Of bench.csv. `answer` is "plain" for a plain model answer, and otherwise empty.
inline const std::vector<std::string> bench_columns{
    "exercise", "row",           "status",        "work",         "seconds",     "spread",
    "samples",  "graph_seconds", "peer",          "peer_seconds", "peer_spread", "ratio",
    "target",   "limit",         "limit_seconds", "note",         "answer"};

}  // namespace lab
