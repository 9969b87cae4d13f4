#include <fmt/format.h>

#include <algorithm>

#include "common/cli/profile/before.hpp"
#include "common/cli/profile/files.hpp"
#include "common/cli/profile/machine_code.hpp"
#include "common/cli/programs/commands.hpp"
#include "common/cli/programs/running.hpp"
#include "common/cli/programs/subject.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/course/judge/profile/exercise.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/support/outputs.hpp"

namespace tool {
namespace {

// With --sample. This many take about a second.
constexpr double most_instructions_run_whole = 2e7;

CacheState cache_state(const ProfileOptions& options, CacheState usual) {
  return options.is_cold ? CacheState::cold : options.is_warm ? CacheState::warm : usual;
}

// `folder` has the records.
int publish(const Catalog& catalog, Profile& report, const Path& folder,
            const ProfileOptions& options) {
  if (!options.against.empty()) EarlierProfile(options.against, *report.gpu).compare(report);
  fmt::print("{}", profile_text(catalog, report));
  const auto write = [](const Path& file, const std::string& text) {
    sys::throw_if_interrupted();
    sys::write_file(file, text);
  };
  if (!options.json.empty()) write(options.json, profile_json(catalog, report));
  if (!options.html.empty()) {
    add_machine_code(catalog.tools, folder, report);
    write(options.html, profile_page(catalog, report));
    fmt::print("The pictures are in {}.\n", options.html);
  }
  return 0;
}

int profile_exercise(const Catalog& catalog, const profile::DeviceSpec& gpu, const Machine& machine,
                     const ProfileOptions& options) {
  const ChosenCase chosen = case_to_run(catalog, options.run);
  if (!is_started(catalog, chosen.exercise, chosen.folder))
    throw std::runtime_error(display_path(chosen.folder / chosen.exercise.file()) +
                             " is still the skeleton");
  build_tests(machine, {chosen.exercise});
  sys::show_progress("Profiling " + chosen.exercise.name + "...");
  Answer answer(catalog, chosen.exercise, chosen.folder);
  Build build = build_answer(catalog.tools, machine, answer, false, options.run.nvcc.architecture);
  if (build.check.status == Status::failed) return show_checks({build.check}, chosen.exercise);
  if (build.simulator_program.empty()) throw std::runtime_error(build.simulator_lack);
  const Path folder = answer.scratch() / "profile";
  // An exercise with nothing large to measure has only its case for `workbook run`.
  const bool has_large_case = sys::output_of({chosen.exercise.judges.on_simulator, "--exercise",
                                              chosen.exercise.name, "--list-tags", "[profile]"})
                                  .find("[profile]") != std::string::npos;
  const auto record = [&](const char* on, const Path& program, const Path& into) {
    return record_answer(on, program, answer, has_large_case ? "[profile]" : "[run]",
                         chosen.settings, gpu, into);
  };
  if (show_checks(record("simulator", build.simulator_program, folder), chosen.exercise) != 0)
    return 1;
  Profile report = read_answer_profile(catalog.tools, answer, gpu, folder,
                                       cache_state(options, CacheState::after_same_call));

  const Path on_gpu = build.gpu_lack.empty() ? link_for_gpu(catalog.tools, answer, build) : Path();
  if (!on_gpu.empty()) {
    const GpuLock lock(machine, GpuLock::Use::exclusive);
    record("gpu", on_gpu, answer.scratch() / "timed");
    report.measured_on = machine.gpu_name;
    add_measured_times(report, answer.scratch() / "timed");
  }
  return publish(catalog, report, folder, options);
}

// The program's output has been shown once already.
void time_on_gpu(const Catalog& catalog, const Machine& machine, Program program,
                 const RunOptions& options, Profile& report) {
  program.build_for(machine);
  sys::show_progress("Timing it on the " + machine.gpu_name + "...");
  const BuiltProgram built = build_program(catalog, program);
  const sys::ScratchFolder folder;
  const GpuLock lock(machine, GpuLock::Use::exclusive);
  if (!built.executable.empty())
    sys::run(environment_for(recording(*report.gpu, folder.path(), 0)) + Command{built.executable} +
                 options.arguments,
             ".", {.memory_bytes = sys::unlimited});
  sys::show_progress("");
  report.measured_on = machine.gpu_name;
  add_measured_times(report, folder.path());
}

int profile_program(const Catalog& catalog, const profile::DeviceSpec& gpu, const Machine& machine,
                    const ProfileOptions& options) {
  const sys::ScratchFolder folder;
  const int status =
      run_program(catalog, options.run,
                  recording(gpu, folder.path(), options.samples ? most_instructions_run_whole : 0));
  if (status != 0 && profile::read_operations(folder.path()).empty()) return status;
  Profile report = read_profile(catalog.tools, gpu, folder.path(),
                                cache_state(options, CacheState::followed), users_lines(catalog));
  report.subject = options.run.what[0];
  if (machine.gpu_works)
    time_on_gpu(catalog, machine, program_of(options.run), options.run, report);
  fmt::print("\n");
  publish(catalog, report, folder.path(), options);
  const auto is_left_out = [](const ProfiledLaunch& launch) {
    return launch.operation.is_left_out;
  };
  if (std::ranges::any_of(report.calls[0].launches, is_left_out))
    fmt::print("Large kernels were only sampled, so the program's own results are wrong.\n");
  return status;
}

}  // namespace

int profile_command(const Catalog& catalog, const ProfileOptions& options) {
  sys::check_outputs(
      {{options.json, "JSON profile", sys::json_with({"format", "card", "launches"})},
       {options.html, "profile page",
        sys::text_with({"<!DOCTYPE html>\n<html lang=\"en\">\n", "<title>Profile of ",
                        "</style>\n<h1>Profile of "})}});
  const std::string& architecture = options.run.nvcc.architecture;
  const profile::DeviceSpec& gpu = !options.card.empty() ? profile::device_spec(options.card)
                                   : !architecture.empty()
                                       ? profile::device_spec(std::stoi(architecture))
                                       : profile::device_specs[0];
  if (!options.against.empty())
    static_cast<void>(EarlierProfile(options.against, gpu));  // to fail early
  const Machine machine = examine_machine(catalog.tools);
  return names_program(catalog, options.run.what)
             ? profile_program(catalog, gpu, machine, options)
             : profile_exercise(catalog, gpu, machine, options);
}

}  // namespace tool
