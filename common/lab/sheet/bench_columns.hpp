// The columns of bench.csv. `answer` is "plain" for a plain model answer, and otherwise empty.
#pragma once

#include <string>
#include <vector>

namespace lab {

inline const std::vector<std::string> bench_columns{
    "exercise", "row",           "status",        "work",         "seconds",     "spread",
    "samples",  "graph_seconds", "peer",          "peer_seconds", "peer_spread", "ratio",
    "target",   "limit",         "limit_seconds", "note",         "answer"};

}  // namespace lab
