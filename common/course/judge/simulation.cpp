#include "common/course/judge/simulation.hpp"

#include <algorithm>
#include <future>

#include "common/course/judge/coverage.hpp"

namespace tool {
namespace {

constexpr const char* small_cases = "[answers]~[gpu]~[large]~[search]";

RunChecks search(TestRun run, const Answer& answer, const std::stop_token& stop) {
  run.stop = stop;
  run.stages = {"[search]"};
  run.kinds = {kind::answers};
  run.name = "search";
  return {Purpose::search, run_tests(run, answer)};
}

}  // namespace

RunChecks run_unoptimised(TestRun run, const std::string& stage, const Build& build,
                          const Answer& answer) {
  if (!build.has_debug_ptx) return {Purpose::unoptimised, {}};
  run.stages = {stage};
  run.kinds = {};
  run.simulator.run_ptx = {debug_ptx};
  run.name = "unoptimised";
  run.options.emplace_back("--unoptimised");
  return {Purpose::unoptimised, run_tests(run, answer)};
}

std::vector<Check> simulate(const Toolchain& tools, const Build& build, const Answer& answer,
                            const std::vector<std::string>& kinds, std::uint64_t seed,
                            const std::function<void()>& meanwhile) {
  // The large sizes come last, because the run ends if they are too slow to simulate.
  const TestRun run{
      "simulator", build.simulator_program, {small_cases, "[technique]", "[large]"}, kinds, seed};
  std::stop_source wrong_already;
  auto beside = std::async(std::launch::async, [&] {
    std::vector<RunChecks> runs{{Purpose::main, {}},
                                run_unoptimised(run, small_cases, build, answer)};
    if (!has_failed(verdict(runs), kind::answers))
      runs.push_back(search(run, answer, wrong_already.get_token()));
    return runs;
  });
  std::vector<RunChecks> runs{{Purpose::main, run_tests(run, answer)}};
  if (has_failed(runs[0].checks, kind::answers)) wrong_already.request_stop();

  const auto try_card = [&](const std::string& stage, const sim::Config& card) {
    if (has_failed(verdict(runs), kind::answers)) return;
    runs.push_back({Purpose::other_card,
                    run_tests({run.on, run.program, {stage}, {}, seed, {}, {}, card}, answer)});
  };
  // Code that fits its launch to the card may be right only on a small one.
  if (build.asks_about_card) try_card("[large]", {.large_card = true});
  if (const Path ptx = build.sm_75.get().ptx; !ptx.empty())
    try_card(small_cases, {.architecture = 75, .run_ptx = {ptx}});
  if (std::ranges::count(verdict(runs), Status::failed, &Check::status) == 0) meanwhile();

  const std::vector<RunChecks> others = beside.get();
  runs.insert(runs.begin() + 1, others.begin() + 1, others.end());
  std::vector<Check> checks = verdict(runs);
  const auto answers = std::ranges::find(checks, kind::answers, &Check::kind);
  if (std::ranges::count(checks, Status::failed, &Check::status) == 0 &&
      answers->status == Status::passed)
    answers->add_note(lines_never_run(tools, answer, build.simulator_program));
  return checks;
}

}  // namespace tool
