#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "common/cli/exec/outputs.hpp"
#include "common/cli/exec/toolkit.hpp"
#include "common/cli/programs/commands.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/simulator/include/region.hpp"
#include "common/support/excerpts.hpp"
#include "common/support/outputs.hpp"

namespace tool {
namespace {

// Prints each finding once, under the first program that has it. Returns them all.
Findings print_findings(const std::vector<Run>& runs) {
  Findings all;
  for (const Run& run : runs) {
    Findings fresh;
    for (const Finding& finding : run.findings.all) {
      const auto is_repeat = [&](const Finding& other) {
        return other.kind == finding.kind && other.is_like(finding) &&
               (!finding.check.locations.empty() || other.check.message == finding.check.message);
      };
      if (std::ranges::none_of(all.all, is_repeat)) fresh.all.push_back(finding);
    }
    if (!fresh.all.empty())
      fmt::print(stderr, "\nIn {}:\n{}", sys::printable(run.program), fresh.text());
    all.all.insert(all.all.end(), fresh.all.begin(), fresh.all.end());
  }
  return all;
}

void print_summary(const std::vector<Run>& runs, bool has_checked, std::uint64_t seed) {
  if (runs.empty())
    return fmt::print(stderr,
                      "workbook: no kernel ran on the simulator, so nothing was checked.\n");
  const auto count = [&](int status) {
    return std::ranges::count(runs, status,
                              [](const Run& run) { return run.findings.exit_status(0); });
  };
  fmt::print(stderr, "\nworkbook: {} on the simulator: {} {}, {} with hazards, {} not checked.\n",
             sim::counted(runs.size(), "run"), count(0),
             has_checked ? "clean" : "with the checks off", count(1), count(2));
  if (count(1) > 0)
    fmt::print(stderr, "To repeat this run in the same order, add --seed {}\n", seed);
}

}  // namespace

int exec_command(const Catalog& catalog, const ExecOptions& options) {
  if (options.command.empty())
    throw std::runtime_error("exec needs a command after --, as in: exec -- make test");
  sys::check_outputs(
      {{options.json, "JSON file of findings", sys::json_with({"format", "command", "runs"})},
       {options.junit, "JUnit report",
        sys::text_with({"<testsuite name=\"cuda-workbook exec\""})}});
  build_targets({"program_libraries"});
  const Toolkit toolkit = Toolkit::prepare(catalog);

  const sys::ScratchFolder folder;
  start_runs(folder.path(), options.no_checks);
  sim::Config config{.seed = options.seed.value_or(fresh_seed()),
                     .card_follows_code = true,
                     .large_card = options.large_card,
                     .report_folder = folder.path(),
                     .reporter = own_command(catalog, "report")};
  if (options.no_checks) config.checks = {};
  // The shell takes no option from the command, and says so plainly if there is no such program.
  const int status =
      sys::run_attached(environment_for(config) + toolkit.environment(catalog.tools) +
                        Command{"sh", "-c", "exec \"$@\"", "workbook"} + options.command);
  sys::forget_interrupt();  // it has stopped the command

  const std::vector<Run> runs = read_runs(catalog, folder.path());
  const Findings findings = print_findings(runs);
  if (const char* actions = std::getenv("GITHUB_ACTIONS");
      actions != nullptr && actions == std::string("true"))
    fmt::print("{}", annotations_of(findings));
  std::fflush(stdout);
  print_summary(runs, !options.no_checks, config.seed);
  if (!options.json.empty())
    sys::write_file(options.json, runs_as_json(runs, options.command, config.seed, status));
  if (!options.junit.empty()) sys::write_file(options.junit, runs_as_junit(runs));
  return findings.exit_status(status);
}

}  // namespace tool
