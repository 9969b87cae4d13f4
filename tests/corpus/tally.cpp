// Counts, from the verdicts of the latest run, how many wrong answers each kind of check caught.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/corpus/corpus.hpp"

using tool::Check;
using tool::Result;
using tool::Status;

TEST_CASE("tally", "[.tally]") {
  struct Row {
    int answers = 0, simulator = 0, values = 0, sanitizer = 0;
  };
  std::map<std::string, Row> rows;
  for (const auto& file : std::filesystem::directory_iterator(corpus::verdict_folder())) {
    const Result result = nlohmann::ordered_json::parse(sys::read_file(file));
    if (result.status != Status::failed) continue;
    const auto failed = [&](const std::string& on, const std::string& kind = "") {
      return std::ranges::any_of(result.checks, [&](const Check& check) {
        return check.status == Status::failed && check.on == on &&
               (kind.empty() || check.kind == kind);
      });
    };
    const auto& first = *std::ranges::find(result.checks, Status::failed, &Check::status);
    const bool ran_on_gpu = std::ranges::any_of(result.checks, [](const Check& check) {
      return check.on == "gpu" && check.status != Status::not_checked;
    });
    const bool incorrect = first.kind == "answers" || first.kind == "hazards";
    Row& row = rows[!ran_on_gpu ? "not run on a GPU" : incorrect ? "wrong or unsafe" : first.kind];
    ++row.answers;
    row.simulator += failed("simulator") || failed("nvcc") ? 1 : 0;
    row.values += failed("gpu", "answers") ? 1 : 0;
    row.sanitizer += failed("gpu", "answers") || failed("gpu", "hazards") ? 1 : 0;
  }
  fmt::print("{:<18}{:>8}{:>14}{:>15}{:>16}\n", "Fault", "Answers", "With no GPU", "GPU, by values",
             "With sanitizer");
  for (const auto& [fault, row] : rows) {
    fmt::print("{:<18}{:>8}{:>14}{:>15}{:>16}\n", fault, row.answers, row.simulator, row.values,
               row.sanitizer);
  }
  CHECK_FALSE(rows.empty());
}
