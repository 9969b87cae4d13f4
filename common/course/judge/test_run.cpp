#include "common/course/judge/test_run.hpp"

#include <algorithm>

#include "common/course/judge/build.hpp"
#include "common/course/judge/coverage.hpp"
#include "common/course/judge/places.hpp"
#include "common/course/judge/run_report.hpp"
#include "common/course/judge/verdict.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

Path report_file(const TestRun& run) { return run.program.string() + run.name + ".report"; }

// The answer's own output, its exceptions and even its results could spell out what it was given.
bool is_concealed(const TestRun& run, const Answer& answer) {
  return run.is_hidden && answer.exercise().judges.is_for_class;
}

Check failure(const RunReport::Failure& finding, const TestRun& run, const Answer& answer) {
  std::string text = is_concealed(run, answer)
                         ? "the answer fails this check"
                         : sys::printable(answer.with_student_paths(finding.text));
  // An indented last line is a quotation or a table, and no sentence.
  if (!text.substr(text.rfind('\n') + 1).starts_with(' ')) text += '.';
  text = finding.trial.empty() ? "As it starts, " + text : "With " + finding.trial + ", " + text;
  const auto locator = [&](const Path& file, int line) { return answer.locate(file, line); };
  return {finding.kind, run.on,        Status::failed,
          text,         finding.topic, locate_all(run.program, finding.places, locator)};
}

const Path& judge_of(const TestRun& run, const Judges& judges) {
  if (run.is_hidden) return run.on == "gpu" ? judges.hidden_on_gpu : judges.hidden_on_simulator;
  return run.on == "gpu" ? judges.on_gpu : judges.on_simulator;
}

std::vector<Check> run_judge(const TestRun& run, const Answer& answer) {
  std::filesystem::remove(report_file(run));
  return read_report(
      run, answer,
      sys::run(run.command(answer.exercise()), answer.scratch(), limits_of_tests, run.stop));
}

}  // namespace

Command environment_for(const sim::Config& config) {
  Command command{"env", config.environment_entry()};
  // Or a real GPU's first launch would include the loading of its kernel.
  if (!config.profile.folder.empty()) command.emplace_back("CUDA_MODULE_LOADING=EAGER");
  return command;
}

Command TestRun::command(const Exercise& exercise) const {
  sim::Config config = simulator;
  config.debug_ptx = {debug_ptx};
  config.records_coverage = true;
  const Judges& judges = exercise.judges;
  const Command judge = is_debugged ? Command{program}
                                    : Command{judge_of(*this, judges), "--runner", judges.runner,
                                              "--answer", absolute(program)} +
                                          (judges.is_for_class ? Command{"--confined"} : Command());
  return environment_for(config) + wrapper + judge + Command{"--exercise", exercise.name} + stages +
         Command{"--reporter",         "events",   "--abort",         "--order", "decl", "--seed",
                 std::to_string(seed), "--report", report_file(*this)} +
         (config.profile.folder.empty() ? Command{"--coverage", coverage_file} : Command()) +
         options;
}

std::vector<Check> run_tests(const TestRun& run, const Answer& answer) {
  std::vector<Check> checks = run_judge(run, answer);
  TestRun hidden = run;
  hidden.is_hidden = true;
  // A tool must read the program that it watches, and a profile is of the public case.
  if (judge_of(hidden, answer.exercise().judges).empty() || has_failed(checks, kind::answers) ||
      !run.wrapper.empty() || !run.simulator.profile.folder.empty())
    return checks;
  return verdict({{Purpose::main, checks}, {Purpose::hidden, run_judge(hidden, answer)}});
}

std::vector<Check> read_report(const TestRun& run, const Answer& answer,
                               const sys::Outcome& outcome) {
  const Path file = report_file(run);
  const bool was_progressing =
      exists(file) && std::filesystem::file_time_type::clock::now() - last_write_time(file) <
                          limits_of_tests.time / 4;
  const RunReport report(sim::read_events(file), outcome, was_progressing);

  std::vector<Check> checks;
  for (const RunReport::Failure& finding : report.failures())
    checks.push_back(failure(finding, run, answer));
  for (const std::string& kind : run.kinds) {
    if (std::ranges::count(checks, kind, &Check::kind) == 0)
      checks.push_back(report.unfailed(kind, run.on));
  }
  for (Check& check : checks) {
    if (check.status != Status::failed && is_concealed(run, answer))
      check.message = check.status == Status::passed ? "" : "a hidden test could not be finished";
  }
  return checks;
}

}  // namespace tool
