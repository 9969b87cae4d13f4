#include "common/cli/programs/running.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "common/cli/programs/debugger.hpp"
#include "common/cli/programs/findings.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/explain.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

Path checked_source(const std::string& name) {
  const Path file = std::filesystem::absolute(name).lexically_normal();
  if (is_compilable(file) && !exists(file)) throw std::runtime_error(name + " does not exist");
  if (!is_regular_file(file))
    throw std::runtime_error(name + " is not a file; put the program's own arguments after --");
  if (!is_compilable(file))
    throw std::runtime_error(name + " does not end in .cu, .cpp, .cc, .cxx or .c");
  if (file.string().find_first_of("\"\n\\") != std::string::npos) {
    throw std::runtime_error(
        "the compiler cannot take a path with a double quote, a backslash or a line break: " +
        file.string());
  }
  return file;
}

}  // namespace

bool is_compilable(const Path& name) {
  static const std::set<Path> endings{".cu", ".cpp", ".cc", ".cxx", ".c"};
  return endings.contains(name.extension());
}

Program program_of(const RunOptions& options) {
  if (!options.from.empty() || !options.settings.empty()) {
    throw std::runtime_error(
        "--from, --size and --block-size are for an exercise; put a program's own arguments after "
        "--");
  }
  Program program{.files = {},
                  .definitions = options.definitions,
                  .nvcc = options.nvcc,
                  .for_debugger = options.debug,
                  .needs_debug_ptx = options.debug || !options.no_checks};
  for (const std::string& name : options.what) {
    const Path file = checked_source(name);
    if (std::ranges::count(program.files, file) == 0) program.files.push_back(file);
  }
  for (const std::string& folder : options.include_folders)
    program.include_folders.push_back(std::filesystem::canonical(folder));
  return program;
}

int run_program(const Catalog& catalog, const RunOptions& options, sim::Config config) {
  Program program = program_of(options);
  const Machine machine = options.gpu ? machine_with_gpu(catalog.tools) : Machine();
  options.gpu ? program.build_for(machine) : require_simulated_card(program.nvcc);
  const Command debugger =
      options.debug ? debugger_command(catalog, "main", options.gpu) : Command();

  build_targets({"program_libraries"});
  sys::show_progress("Building " + options.what[0] + "...");
  const BuiltProgram built = build_program(catalog, program);
  sys::show_progress("");
  if (built.executable.empty()) {
    fmt::print(stderr, "FAILED (build)\n{}\n", built.errors);
    return 1;
  }

  const sys::ScratchFolder scratch;
  const std::uint64_t seed = options.seed.value_or(fresh_seed());
  config.seed = seed;
  config.report_file = scratch / "events";
  config.architecture = built.architecture;
  config.large_card = options.large_card;
  if (options.no_checks) config.checks = {};
  config.runs_unoptimised = options.debug;
  std::optional<GpuLock> lock;
  if (options.gpu && !options.debug) lock.emplace(machine, GpuLock::Use::shared);
  const int status = sys::run_attached(environment_for(config) + debugger + options.started_by +
                                           Command{built.executable} + options.arguments,
                                       ".", !options.debug);
  sys::forget_interrupt();  // it has stopped the program, or was meant for the debugger

  std::vector<sim::Event> events = sim::read_events(scratch / "events");
  if (options.no_checks) std::erase_if(events, is_from_check);
  Findings findings = read_findings(catalog, built.executable, events, status);
  if (!findings.has(Finding::Kind::not_checked) && !options.no_checks) {
    for (const std::string& note : built.notes)
      findings.all.push_back({Finding::Kind::note, {.message = sys::printable(note)}});
  }
  if (!findings.all.empty())
    fmt::print(stderr, "{}{}", findings.has(Finding::Kind::not_checked) ? "" : "\n",
               findings.text());
  if (findings.has(Finding::Kind::hazard))
    fmt::print(stderr, "To repeat this run in the same order, add --seed {}\n", seed);
  return findings.exit_status(status);
}

}  // namespace tool
