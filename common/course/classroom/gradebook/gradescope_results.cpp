#include "common/course/classroom/gradebook/gradescope_results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/jobs/hidden.hpp"
#include "common/course/judge/explain.hpp"
#include "common/support/excerpts.hpp"

namespace classes {
namespace {

using Json = nlohmann::ordered_json;
using tool::Share;
using tool::Status;

constexpr const char* counts_as_zero =
    "Gradescope counts it as 0 until your instructor grades it. Ask them to, or submit another "
    "answer.";

Json test(const std::string& name, bool passed, const std::string& output) {
  return {{"name", name},
          {"status", passed ? "passed" : "failed"},
          {"output", sys::printable(output)},
          {"output_format", "text"},
          {"visibility", "visible"}};
}

// Why the check earned what it did. The whole explanation goes with the one that it is about.
std::string reason(const Cell& cell, const Share& share, const std::string& explanation) {
  if (cell.problem.status == not_checked)
    return explanation + "The code may well be right. " + counts_as_zero;
  if (!cell.result) return explanation + "Correct this, and submit again.";
  const std::vector<tool::Check>& checks = cell.result->checks;
  const tool::Check* first = cell.result->first_failure();
  const bool is_about_answers = first == nullptr || first->kind == kind::build;
  if (share.kind == kind::answers ? is_about_answers || share.status != Status::passed
                                  : !is_about_answers && first->kind == share.kind) {
    return explanation;
  }
  const auto own = std::ranges::find_if(checks, [&](const tool::Check& check) {
    return check.kind == share.kind && check.status == cell.result->status_of(share.kind);
  });
  if (own != checks.end() && own->status == Status::failed) return tool::explain_failure(*own);
  if (share.status == Status::failed)
    return "This check earns its full points only when the answers are right.";
  if (share.status == Status::passed) return "Passed.";
  return fmt::format("This could not be checked. {}\n{}", counts_as_zero,
                     own == checks.end() ? "" : own->message);
}

class Results {
 public:
  Results(const tool::Catalog& catalog, const Path& answers, std::uint64_t seed)
      : catalog_(catalog), answers_(answers), seed_(seed) {}

  void add(const Cell& cell) {
    if (!cell.result || !has_hidden_tests(cell.exercise))
      return add_checks(cell, Audience::everyone);
    // The points would tell what the hidden tests found, so they wait with them.
    add_checks(cell.as_students_see(), Audience::before_publishing);
    add_checks(cell, Audience::after_publishing);
    has_hidden_ = true;
  }

  Json json(const std::vector<std::string>& notes) const {
    std::string text;
    if (!unchecked_.empty()) {
      text =
          fmt::format("THIS SCORE IS INCOMPLETE. Part of your work could not be checked ({}). {}\n",
                      fmt::join(unchecked_, ", "), counts_as_zero);
    }
    text += fmt::format("Graded on the simulator, with seed {}.\n", seed_);
    if (speed_points_ > 0) {
      text += fmt::format(
          "There is no GPU here, so the {:g} points for speed are left out of the maximum.\n",
          speed_points_);
    }
    if (has_hidden_) {
      text +=
          "Some exercises also have hidden tests. Their points appear when grades are published.\n";
    }
    for (const std::string& note : notes) text += "Note: " + note + "\n";
    return {{"score", tool::rounded(score_)},
            {"output", text},
            {"output_format", "text"},
            {"extra_data", {{"needs_an_instructor", unchecked_}}},
            {"tests", tests_}};
  }

 private:
  enum class Audience { everyone, before_publishing, after_publishing };

  void add_checks(const Cell& cell, Audience audience) {
    const bool is_scored = audience != Audience::before_publishing;
    const std::string points = is_scored ? tool::points_text(cell.result ? cell.result->points : 0,
                                                             0, points_without_gpu(cell.exercise))
                                         : "public tests only, so this is not your score";
    const std::string whole = explanation(catalog_, answers_, cell, seed_, points);
    for (const Share& share : cell.shares()) {
      if (share.kind == kind::speed) {
        speed_points_ += is_scored ? share.points : 0;
        continue;
      }
      Json& entry =
          tests_.emplace_back(test(cell.exercise.name + ": " + share.kind,
                                   share.status == Status::passed, reason(cell, share, whole)));
      if (audience == Audience::after_publishing) {
        entry["name"] = entry["name"].get<std::string>() + ", with the hidden tests";
        entry["visibility"] = "after_published";
      }
      if (!is_scored) continue;
      if (share.status == Status::not_checked || cell.problem.status == not_checked)
        unchecked_.insert(cell.exercise.name);
      entry["score"] = tool::rounded(cell.earned(share));
      entry["max_score"] = tool::rounded(share.points);
      score_ += cell.earned(share);
    }
  }

  const tool::Catalog& catalog_;
  const Path& answers_;
  std::uint64_t seed_;
  Json tests_ = Json::array();
  double score_ = 0;
  double speed_points_ = 0;
  bool has_hidden_ = false;
  std::set<std::string> unchecked_;  // the exercises that have such a check
};

}  // namespace

Json gradescope_results(const tool::Catalog& catalog, const std::vector<Cell>& cells,
                        const std::vector<std::string>& notes, const Path& answers,
                        std::uint64_t seed) {
  Results results(catalog, answers, seed);
  for (const Cell& cell : cells) results.add(cell);
  return results.json(notes);
}

}  // namespace classes
