#include "common/course/judge/test_run.hpp"

#include <algorithm>

#include "common/course/judge/build.hpp"
#include "common/course/judge/coverage.hpp"
#include "common/course/judge/places.hpp"
#include "common/course/judge/run_report.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

Path report_file(const TestRun& run) { return run.program.string() + run.name + ".report"; }

Check failure(const RunReport::Failure& finding, const TestRun& run, const Answer& answer) {
  std::string text = sys::printable(answer.with_student_paths(finding.text));
  if (text.find("\n ") == std::string::npos && text.find(":\n") == std::string::npos) text += '.';
  text = finding.trial.empty() ? "As it starts, " + text : "With " + finding.trial + ", " + text;
  const auto locator = [&](const Path& file, int line) { return answer.locate(file, line); };
  return {finding.kind, run.on,        Status::failed,
          text,         finding.topic, locate_all(run.program, finding.places, locator)};
}

}  // namespace

Command environment_for(const sim::Config& config) {
  Command command{"env", config.environment_entry()};
  // Or a real GPU's first launch would include the loading of its kernel.
  if (!config.profile.folder.empty()) command.emplace_back("CUDA_MODULE_LOADING=EAGER");
  return command;
}

Command TestRun::command() const {
  sim::Config config = simulator;
  config.debug_ptx = {debug_ptx};
  config.records_coverage = true;
  return environment_for(config) + wrapper + Command{program} + stages +
         Command{"--reporter",
                 "events",
                 "--abort",
                 "--order",
                 "decl",
                 "--seed",
                 std::to_string(seed),
                 "--report",
                 report_file(*this),
                 "--coverage",
                 coverage_file} +
         options;
}

std::vector<Check> run_tests(const TestRun& run, const Answer& answer) {
  std::filesystem::remove(report_file(run));
  return read_report(run, answer, sys::run(run.command(), answer.scratch(), limits_of_tests));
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
  return checks;
}

}  // namespace tool
