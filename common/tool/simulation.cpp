#include "common/tool/simulation.hpp"

#include <algorithm>
#include <future>

namespace tool {
namespace {

constexpr const char* small_cases = "[answers]~[gpu]~[large]";

bool has_failed(const std::vector<Check>& checks, const std::string& kind) {
  return std::ranges::any_of(checks, [&](const Check& check) {
    return check.kind == kind && check.status == Status::failed;
  });
}

// A run that names no kinds gives back only its failures. These are the ones that are news.
std::vector<Check> new_failures(const std::vector<Check>& checks, const TestRun& run,
                                const Answer& answer) {
  if (has_failed(checks, "answers")) return {};
  std::vector<Check> failures = run_tests(run, answer);
  std::erase_if(failures, [&](const Check& failure) { return has_failed(checks, failure.kind); });
  return failures;
}

}  // namespace

std::vector<Check> failures_unoptimised(TestRun run, const std::string& stage, const Build& build,
                                        const Answer& answer) {
  if (!build.has_debug_ptx) return {};
  run.stages = {stage};
  run.kinds = {};
  run.ptx = debug_ptx;
  run.options.emplace_back("--unoptimised");
  std::vector<Check> failures = run_tests(run, answer);
  // Such code is many times slower, so its running out of time shows nothing.
  std::erase_if(failures, [](const Check& check) {
    return check.topic == "endless-loop" || check.topic == "limit";
  });
  return failures;
}

std::vector<Check> overruled(std::vector<Check> checks, std::vector<Check> failures) {
  std::erase_if(checks, [&](const Check& check) { return has_failed(failures, check.kind); });
  // A hazard often explains a wrong answer, so it stays in front of one.
  const bool hazard_leads =
      !checks.empty() && checks[0].kind == "hazards" && checks[0].status == Status::failed;
  checks.insert(checks.begin() + (hazard_leads ? 1 : 0), failures.begin(), failures.end());
  return checks;
}

std::vector<Check> simulate(const Build& build, const Answer& answer,
                            const std::vector<std::string>& kinds, std::uint64_t seed) {
  // The large sizes come last, because the run ends if they are too slow to simulate.
  const TestRun run{
      "simulator", build.simulator_program, {small_cases, "[technique]", "[large]"}, kinds, seed};
  auto unoptimised = std::async(
      std::launch::async, [&] { return failures_unoptimised(run, small_cases, build, answer); });
  std::vector<Check> checks = run_tests(run, answer);
  checks = overruled(checks, unoptimised.get());

  // Code that fits its launch to the card may be right only on a small one.
  if (build.asks_about_card) {
    checks = overruled(
        checks, new_failures(checks, {run.on, run.program, {"[large]"}, {}, seed, {"--large-card"}},
                             answer));
  }
  if (!build.sm_75.ptx.empty()) {
    checks = overruled(
        checks,
        new_failures(
            checks,
            {run.on, run.program, {small_cases}, {}, seed, {"--sm-75"}, {}, build.sm_75.ptx},
            answer));
  }
  return checks;
}

}  // namespace tool
