#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <regex>
#include <span>

#include "common/tool/commands.hpp"
#include "common/tool/debugger.hpp"
#include "common/tool/explain.hpp"
#include "common/tool/programs/program.hpp"
#include "common/tool/simulation.hpp"
#include "common/tool/terminal.hpp"

namespace tool {
namespace {

// A file that is not named like an exercise may get its main() from a header or a macro.
bool names_program(const Catalog& catalog, const Command& what) {
  const Path first = what[0];
  return std::ranges::any_of(what, defines_main) ||
         (is_regular_file(first) &&
          std::ranges::count(catalog.exercises, first.stem().string(), &Exercise::name) == 0);
}

Exercise exercise_to_run(const Catalog& catalog, const RunOptions& options) {
  Exercise exercise = catalog.select_one(options.what[0]);
  for (const std::string& setting : std::span(options.what).subspan(1)) {
    if (!std::regex_match(setting, std::regex(R"(\w+=\d{1,19})")))
      throw std::runtime_error("'" + setting + "' is not of the form name=number");
  }
  if (!options.include_folders.empty() || !options.definitions.empty()) {
    throw std::runtime_error("-I and -D are for a program, which is a file that defines main()");
  }
  return exercise;
}

int show(const std::vector<Check>& checks, const Exercise& exercise) {
  int status = 0;
  for (const Check& check : checks) {
    if (check.status == Status::failed) {
      fmt::print("{}\n{}", coloured(check.status, exercise.name + ": FAILED (" + check.kind + ")"),
                 explain_failure(check));
      status = 1;
    } else if (check.status == Status::not_checked) {
      throw std::runtime_error(check.message);
    }
  }
  if (status == 0) {
    fmt::print("{}\n", coloured(Status::passed, exercise.name + ": this case is right."));
  }
  return status;
}

}  // namespace

int run_command(const Catalog& catalog, RunOptions options) {
  if (names_program(catalog, options.what)) return run_program(catalog, options);
  options.what = options.what + options.arguments + options.settings;
  const Exercise exercise = exercise_to_run(catalog, options);
  const Path folder = options.from.empty() ? catalog.student_folder() : Path(options.from);
  if (!is_regular_file(folder / exercise.file())) {
    throw std::runtime_error(display_path(folder / exercise.file()) + " is missing");
  }
  const Machine machine = options.gpu ? machine_with_gpu(catalog.tools) : Machine();
  const Command debugger =
      options.debug ? debugger_command(catalog.tools, "workbook::" + exercise.name, options.gpu)
                    : Command();

  show_progress("Building " + exercise.name + "...");
  Answer answer(catalog, exercise, folder);
  Build build = build_answer(catalog.tools, machine, answer, options.debug);
  if (options.gpu && build.check.status == Status::passed && !build.gpu_lack.empty())
    throw std::runtime_error(build.gpu_lack);
  const bool link = options.gpu && build.check.status == Status::passed;
  const Path program =
      link ? link_for_gpu(catalog.tools, answer, build, false) : build.simulator_program;
  show_progress("");
  if (build.check.status == Status::failed) return show({build.check}, exercise);
  if (program.empty()) throw std::runtime_error(build.simulator_lack);

  TestRun run{options.gpu ? "gpu" : "simulator",   program, {"[run]"}, {kind::answers},
              options.seed.value_or(fresh_seed()), {},      debugger};
  for (const std::string& setting : std::span(options.what).subspan(1))
    run.options = run.options + Command{"--set", setting};
  if (options.debug) run.options.emplace_back("--debugging");
  if (options.debug && build.has_debug_ptx) run.ptx = debug_ptx;
  if (options.large_card) run.options.emplace_back("--large-card");
  fmt::print("Running {} on the {} with seed {}.\n", display_path(folder / exercise.file()),
             options.gpu ? "GPU" : "simulator", run.seed);
  std::fflush(stdout);

  // Keep out of other graders' timings. A debugger could hold them up for hours, so it does not.
  std::optional<GpuLock> lock;
  if (options.gpu && !options.debug) lock.emplace(machine, GpuLock::Use::shared);
  const int status = sys::run_attached(run.command(), answer.scratch());
  if (options.debug) return status;  // Ctrl-C was meant for the debugger
  sys::throw_if_interrupted();
  const std::vector<Check> checks = read_report(run, answer, {sys::Ending::exited, status, ""});
  return show(
      options.gpu ? checks : overruled(checks, failures_unoptimised(run, "[run]", build, answer)),
      exercise);
}

}  // namespace tool
