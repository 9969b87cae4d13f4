#include <fmt/format.h>

#include <cstdio>
#include <optional>

#include "common/tool/commands.hpp"
#include "common/tool/explain.hpp"
#include "common/tool/simulation.hpp"
#include "common/tool/terminal.hpp"

namespace tool {
namespace {

Command debugger_command(const Catalog& catalog, const Exercise& exercise, bool gpu) {
  const std::string name = gpu ? "cuda-gdb" : "gdb";
  const Path beside_nvcc = catalog.tools.nvcc.parent_path() / name;
  const Path debugger = exists(beside_nvcc) ? beside_nvcc : sys::find_program(name);
  if (debugger.empty()) {
    throw std::runtime_error(
        name + " is not installed; " +
        (gpu ? "it comes with the full CUDA Toolkit" : "try: sudo apt-get install gdb"));
  }
  return {debugger, "-quiet", "-ex", "break workbook::" + exercise.name, "-ex", "run", "--args"};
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

int run_command(const Catalog& catalog, const RunOptions& options) {
  const Exercise exercise = catalog.select_one(options.exercise);
  const Path folder = options.from.empty() ? catalog.student_folder() : Path(options.from);
  if (!is_regular_file(folder / exercise.file())) {
    throw std::runtime_error(display_path(folder / exercise.file()) + " is missing");
  }
  const Machine machine = examine_machine(catalog.tools);
  if (options.gpu && !machine.gpu_works)
    throw std::runtime_error("--gpu needs a GPU, but " + machine.problem);
  const Command debugger =
      options.debug ? debugger_command(catalog, exercise, options.gpu) : Command();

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

  TestRun run{options.gpu ? "gpu" : "simulator",   program, {"[run]"}, {"answers"},
              options.seed.value_or(fresh_seed()), {},      debugger};
  for (const std::string& setting : options.settings)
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
