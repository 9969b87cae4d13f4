#include "common/course/judge/simulation.hpp"

#include <algorithm>
#include <future>

#include "common/course/judge/coverage.hpp"
#include "common/course/judge/other_cards.hpp"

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
  run.simulator.runs_unoptimised = true;
  run.name = "unoptimised";
  run.options.emplace_back("--unoptimised");
  return {Purpose::unoptimised, run_tests(run, answer)};
}

std::vector<Check> simulate(const Toolchain& tools, const Build& build, const Answer& answer,
                            const std::vector<std::string>& kinds, std::uint64_t seed,
                            const std::function<void()>& meanwhile) {
  // The large sizes come last, because the run ends if they are too slow to simulate.
  const TestRun run{.on = "simulator",
                    .program = build.simulator_program,
                    .stages = {small_cases, "[technique]", "[large]"},
                    .kinds = kinds,
                    .seed = seed,
                    .simulator = build.card};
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

  try_other_cards(run, build, answer, runs);
  std::string cards;
  if (std::ranges::count(verdict(runs), Status::failed, &Check::status) == 0) {
    cards = try_smaller_cards(run, build, answer, runs);
    meanwhile();
  }

  const std::vector<RunChecks> others = beside.get();
  runs.insert(runs.begin() + 1, others.begin() + 1, others.end());
  std::vector<Check> checks = verdict(runs);
  const auto answers = std::ranges::find(checks, kind::answers, &Check::kind);
  if (std::ranges::count(checks, Status::failed, &Check::status) == 0 &&
      answers->status == Status::passed) {
    answers->add_note(cards);
    answers->add_note(note_on_newer_code(tools, answer, build));
    answers->add_note(lines_never_run(tools, answer, build.simulator_program));
  }
  return checks;
}

}  // namespace tool
