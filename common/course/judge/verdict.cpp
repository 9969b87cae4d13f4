#include "common/course/judge/verdict.hpp"

#include <algorithm>
#include <span>

#include "common/course/judge/run_report.hpp"

namespace tool {
namespace {

struct Rule {
  Purpose purpose;
  std::vector<Topic> forgiven = {};
  // Its failures replace earlier ones of their kind. Otherwise those stand, and it adds nothing to
  // an answer that is wrong already.
  bool overrules = false;
  // Its failures are at larger sizes than any earlier one, so they come after those. Its notes, and
  // the reason if it is not finished, go to the student.
  bool extends = false;
  bool is_required = false;  // a check passes only if this run has finished its tests too
};

const Rule& rule_for(Purpose purpose) {
  static const std::vector<Rule> rules{
      {Purpose::main},
      // Such code is many times slower, so its running out of time shows nothing.
      {.purpose = Purpose::unoptimised,
       .forgiven = {topic::endless_loop, topic::limit},
       .overrules = true},
      {.purpose = Purpose::search, .forgiven = {topic::limit}, .extends = true},
      {Purpose::other_card},
      {.purpose = Purpose::hidden, .is_required = true},
      // The code has run to its end without the tool, so these are the tool's own.
      {Purpose::sanitizer,
       {topic::endless_loop, topic::limit, topic::crash, topic::exit, topic::exception,
        topic::cuda_error}}};
  return *std::ranges::find(rules, purpose, &Rule::purpose);
}

bool is_failure(const Check& check) { return check.status == Status::failed; }

std::string note_from(const Check& check, Purpose purpose) {
  const std::string opening = "Not checked: some large sizes and rare paths";
  if (check.status == Status::passed) return check.message;
  if (is_failure(check))
    return is_forgiven(purpose, check.topic) ? opening + ". " + check.message : "";
  return check.topic == no_tests ? "" : opening + ": " + check.message + '.';
}

void add_run(std::vector<Check>& checks, const RunChecks& run) {
  const Rule& rule = rule_for(run.purpose);
  if (!rule.overrules && has_failed(checks, kind::answers)) return;
  std::vector<Check> failures;
  for (const Check& check : run.checks) {
    const auto known = std::ranges::find(checks, check.kind, &Check::kind);
    if (rule.extends && known != checks.end() && known->status == Status::passed)
      known->add_note(note_from(check, run.purpose));
    if (rule.is_required && known != checks.end() && check.topic != no_tests &&
        !is_failure(check) &&
        (known->topic == no_tests ||
         (known->status == Status::passed && check.status != Status::passed)))
      *known = check;
    if (is_failure(check) && !is_forgiven(run.purpose, check.topic) &&
        (rule.overrules || !has_failed(checks, check.kind)))
      failures.push_back(check);
  }
  std::erase_if(checks, [&](const Check& check) { return has_failed(failures, check.kind); });
  // A hazard often explains a wrong answer, so it stays in front of one.
  const bool hazard_leads =
      !checks.empty() && checks[0].kind == kind::hazards && is_failure(checks[0]);
  checks.insert(rule.extends ? std::ranges::find_if_not(checks, is_failure)
                             : checks.begin() + (hazard_leads ? 1 : 0),
                failures.begin(), failures.end());
}

}  // namespace

bool has_failed(const std::vector<Check>& checks, const std::string& kind) {
  return std::ranges::any_of(
      checks, [&](const Check& check) { return check.kind == kind && is_failure(check); });
}

bool is_forgiven(Purpose purpose, const std::string& topic) {
  return std::ranges::count(rule_for(purpose).forgiven, topic, &Topic::c_str) > 0;
}

std::vector<Check> verdict(const std::vector<RunChecks>& runs) {
  std::vector<Check> checks = runs.at(0).checks;
  for (const RunChecks& run : std::span(runs).subspan(1)) add_run(checks, run);
  return checks;
}

}  // namespace tool
