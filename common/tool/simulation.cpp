#include "common/tool/simulation.hpp"

#include <algorithm>
#include <future>

#include "common/tool/coverage.hpp"

namespace tool {
namespace {

constexpr const char* small_cases = "[answers]~[gpu]~[large]~[search]";

bool has_failed(const std::vector<Check>& checks, const std::string& kind) {
  return std::ranges::any_of(checks, [&](const Check& check) {
    return check.kind == kind && check.status == Status::failed;
  });
}

// A run that names no kinds gives back only its failures. These are the ones that are news.
std::vector<Check> new_failures(const std::vector<Check>& checks, const TestRun& run,
                                const Answer& answer) {
  if (has_failed(checks, kind::answers)) return {};
  std::vector<Check> failures = run_tests(run, answer);
  std::erase_if(failures, [&](const Check& failure) { return has_failed(checks, failure.kind); });
  return failures;
}

std::vector<Check> search(TestRun run, const Answer& answer) {
  run.stages = {"[search]"};
  run.kinds = {kind::answers};
  run.name = "search";
  return run_tests(run, answer);
}

}  // namespace

std::vector<Check> failures_unoptimised(TestRun run, const std::string& stage, const Build& build,
                                        const Answer& answer) {
  if (!build.has_debug_ptx) return {};
  run.stages = {stage};
  run.kinds = {};
  run.simulator.run_ptx = {debug_ptx};
  run.name = "unoptimised";
  run.options.emplace_back("--unoptimised");
  std::vector<Check> failures = run_tests(run, answer);
  // Such code is many times slower, so its running out of time shows nothing.
  std::erase_if(failures, [](const Check& check) {
    return check.topic == topic::endless_loop || check.topic == topic::limit;
  });
  return failures;
}

std::vector<Check> overruled(std::vector<Check> checks, std::vector<Check> failures) {
  std::erase_if(checks, [&](const Check& check) { return has_failed(failures, check.kind); });
  // A hazard often explains a wrong answer, so it stays in front of one.
  const bool hazard_leads =
      !checks.empty() && checks[0].kind == kind::hazards && checks[0].status == Status::failed;
  checks.insert(checks.begin() + (hazard_leads ? 1 : 0), failures.begin(), failures.end());
  return checks;
}

std::vector<Check> with_search(std::vector<Check> checks, std::vector<Check> searched) {
  if (has_failed(checks, kind::answers)) return checks;
  for (const Check& check : searched) {
    if (check.status == Status::passed)
      std::ranges::find(checks, kind::answers, &Check::kind)->add_note(check.message);
  }
  std::erase_if(searched, [&](const Check& check) {
    return check.status != Status::failed || check.topic == topic::limit ||
           has_failed(checks, check.kind);
  });
  const auto is_failure = [](const Check& check) { return check.status == Status::failed; };
  std::erase_if(checks, [&](const Check& check) { return has_failed(searched, check.kind); });
  checks.insert(std::ranges::find_if_not(checks, is_failure), searched.begin(), searched.end());
  return checks;
}

std::vector<Check> simulate(const Toolchain& tools, const Build& build, const Answer& answer,
                            const std::vector<std::string>& kinds, std::uint64_t seed) {
  // The large sizes come last, because the run ends if they are too slow to simulate.
  const TestRun run{
      "simulator", build.simulator_program, {small_cases, "[technique]", "[large]"}, kinds, seed};
  std::vector<Check> searched;
  auto unoptimised = std::async(std::launch::async, [&] {
    std::vector<Check> failures = failures_unoptimised(run, small_cases, build, answer);
    if (!has_failed(failures, kind::answers)) searched = search(run, answer);
    return failures;
  });
  std::vector<Check> checks = run_tests(run, answer);
  checks = overruled(checks, unoptimised.get());
  checks = with_search(checks, searched);

  // Code that fits its launch to the card may be right only on a small one.
  if (build.asks_about_card) {
    checks = overruled(
        checks,
        new_failures(checks,
                     {run.on, run.program, {"[large]"}, {}, seed, {}, {}, {.large_card = true}},
                     answer));
  }
  if (!build.sm_75.ptx.empty()) {
    checks = overruled(checks, new_failures(checks,
                                            {run.on,
                                             run.program,
                                             {small_cases},
                                             {},
                                             seed,
                                             {},
                                             {},
                                             {.architecture = 75, .run_ptx = {build.sm_75.ptx}}},
                                            answer));
  }
  const auto answers = std::ranges::find(checks, kind::answers, &Check::kind);
  if (std::ranges::count(checks, Status::failed, &Check::status) == 0 &&
      answers->status == Status::passed)
    answers->add_note(lines_never_run(tools, answer, build.simulator_program));
  return checks;
}

}  // namespace tool
