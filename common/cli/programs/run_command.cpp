#include <fmt/format.h>

#include <cstdio>
#include <optional>

#include "common/cli/programs/debugger.hpp"
#include "common/cli/programs/running.hpp"
#include "common/cli/programs/subject.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/course/judge/simulation.hpp"

namespace tool {

int run_command(const Catalog& catalog, const RunOptions& options) {
  if (names_program(catalog, options.what)) return run_program(catalog, options);
  const auto [exercise, folder, settings] = case_to_run(catalog, options);
  const Machine machine = options.gpu ? machine_with_gpu(catalog.tools) : Machine();
  const Command debugger =
      options.debug ? debugger_command(catalog, "workbook::" + exercise.name, options.gpu)
                    : Command();

  build_tests(machine, {exercise});
  sys::show_progress("Building " + exercise.name + "...");
  Answer answer(catalog, exercise, folder);
  Build build =
      build_answer(catalog.tools, machine, answer, options.debug, options.nvcc.architecture);
  if (options.gpu && build.check.status == Status::passed && !build.gpu_lack.empty())
    throw std::runtime_error(build.gpu_lack);
  const bool link = options.gpu && build.check.status == Status::passed;
  const Path program = link ? link_for_gpu(catalog.tools, answer, build) : build.simulator_program;
  sys::show_progress("");
  if (build.check.status == Status::failed) return show_checks({build.check}, exercise);
  if (program.empty())
    throw std::runtime_error(options.gpu ? build.gpu_lack : build.simulator_lack);

  TestRun run{options.gpu ? "gpu" : "simulator",   program, {"[run]"}, {kind::answers},
              options.seed.value_or(fresh_seed()), {},      debugger};
  for (const std::string& setting : settings) run.options = run.options + Command{"--set", setting};
  if (options.debug) run.options.emplace_back("--debugging");
  run.simulator = build.card;
  if (options.no_checks) run.simulator.checks = {};
  run.simulator.runs_unoptimised = options.debug;
  run.is_debugged = options.debug;
  run.simulator.large_card = options.large_card;
  fmt::print("Running {} on the {} with seed {}.\n", display_path(folder / exercise.file()),
             options.gpu ? "GPU" : "simulator", run.seed);
  std::fflush(stdout);

  // Keep out of other graders' timings. A debugger could hold them up for hours, so it does not.
  std::optional<GpuLock> lock;
  if (options.gpu && !options.debug) lock.emplace(machine, GpuLock::Use::shared);
  const int status = sys::run_attached(run.command(exercise), answer.scratch(), !options.debug);
  if (options.debug) {
    sys::forget_interrupt();  // Ctrl-C was meant for the debugger
    return status;
  }
  sys::throw_if_interrupted();
  std::vector<Check> checks = read_report(run, answer, {sys::Ending::exited, status, ""});
  if (options.no_checks) {
    std::erase_if(checks, [](const Check& check) { return check.kind == kind::hazards; });
  } else if (!options.gpu) {
    checks = verdict({{Purpose::main, checks}, run_unoptimised(run, "[run]", build, answer)});
  }
  if (show_checks(checks, exercise) != 0) return 1;
  fmt::print("{}\n", coloured(Status::passed, exercise.name + ": this case is right."));
  return 0;
}

}  // namespace tool
