#include "common/course/classroom/gradebook/gradescope_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/jobs/hidden.hpp"
#include "common/tool/diagnostics.hpp"
#include "common/tool/explain.hpp"

namespace classes {
namespace {

using Json = nlohmann::ordered_json;
using tool::Share;
using tool::Status;

// A problem of any other kind is with the files, which the student can mend and hand in again.
bool lacks_a_grade(const Cell& cell) {
  return cell.problem.status == not_graded || cell.problem.status == not_checked;
}

// Gradescope has no status for a test that did not run. One with no score counts for nothing.
Json test(const std::string& name, bool passed, const std::string& output) {
  return {{"name", name},
          {"status", passed ? "passed" : "failed"},
          {"output", tool::printable(output)},
          {"output_format", "text"},
          {"visibility", "visible"}};
}

// Why the check earned what it did. The whole explanation goes with the one that it is about.
std::string reason(const Cell& cell, const Share& share, const std::string& explanation) {
  if (!cell.result) return explanation;
  const std::vector<tool::Check>& checks = cell.result->checks;
  const auto first = std::ranges::find(checks, Status::failed, &tool::Check::status);
  const bool is_about_answers = first == checks.end() || first->kind == kind::build;
  if (share.kind == kind::answers ? is_about_answers || share.status != Status::passed
                                  : !is_about_answers && first->kind == share.kind) {
    return explanation;
  }
  const auto own = std::ranges::find_if(checks, [&](const tool::Check& check) {
    return check.kind == share.kind && check.status == cell.result->status_of(share.kind);
  });
  if (own != checks.end() && own->status == Status::failed) return tool::explain_failure(*own);
  if (share.status == Status::failed) return "This counts in full only once the answers are right.";
  if (share.status == Status::passed) return "Passed.";
  return "This could not be checked, so its points are left out of the maximum.\n" +
         (own == checks.end() ? "" : own->message);
}

class Results {
 public:
  Results(const tool::Catalog& catalog, const Path& answers, std::uint64_t seed)
      : catalog_(catalog), answers_(answers), seed_(seed) {}

  void add(const Cell& cell) {
    if (lacks_a_grade(cell)) return add_without_grade(cell);
    if (!has_hidden_tests(cell.exercise)) return add_checks(cell, Audience::everyone);
    // The points would tell what the hidden tests found, so they wait with them.
    add_checks(cell.as_students_see(), Audience::before_publishing);
    add_checks(cell, Audience::after_publishing);
    has_hidden_ = true;
  }

  Json json(const std::vector<std::string>& notes) const {
    std::string text = fmt::format("Graded on the simulator, with seed {}.\n", seed_);
    if (speed_points_ > 0) {
      text += fmt::format(
          "There is no GPU here, so the {:g} points for speed are left out of the maximum.\n",
          speed_points_);
    }
    if (has_hidden_) {
      text +=
          "Some exercises also have hidden tests. Their points appear when grades are published.\n";
    }
    text += ungraded_;
    for (const std::string& note : notes) text += "Note: " + note + "\n";
    Json json{{"output", text}, {"output_format", "text"}, {"tests", tests_}};
    // A total with a part missing would pass for a low grade.
    if (ungraded_.empty()) json["score"] = tool::rounded(score_);
    return json;
  }

 private:
  enum class Audience { everyone, before_publishing, after_publishing };

  void add_without_grade(Cell cell) {
    // The details may quote the reference solution. The instructor has them in the run's output.
    if (cell.problem.status == not_graded)
      cell.problem.cause.resize(std::min(cell.problem.cause.find(':'), cell.problem.cause.size()));
    const char* advice = cell.problem.status == not_graded
                             ? "Submit again, and tell your instructor if this is repeated."
                             : "The code may well be right. Ask your instructor to grade it.";
    ungraded_ +=
        fmt::format("{} has no grade yet, which is not a zero. {}\n", cell.exercise.name, advice);
    tests_.push_back(test(cell.exercise.name + ": no grade yet", false,
                          explanation(catalog_, answers_, cell, seed_) + advice));
  }

  void add_checks(const Cell& cell, Audience audience) {
    const std::string whole = explanation(catalog_, answers_, cell, seed_);
    const bool is_scored = audience != Audience::before_publishing;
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
      if (!is_scored || share.status == Status::not_checked) continue;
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
  std::string ungraded_;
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
