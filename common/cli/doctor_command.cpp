#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "common/cli/commands.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/support/excerpts.hpp"

namespace tool {
namespace {

void print_row(Status status, const std::string& subject, const std::string& text) {
  const char* mark = status == Status::passed   ? "ok   "
                     : status == Status::failed ? "FAULT"
                                                : "-    ";
  fmt::print("{} {:<10} {}\n", coloured(status, mark), subject, text);
}

void print_fix(const std::string& text) { fmt::print("{:17}{}\n", "", text); }

void print_fix_for(const sys::Outcome& nvcc) {
  print_fix(sys::first_lines(nvcc.output, 3));
  print_fix(shows(nvcc, toolchain::Trouble::new_gcc)
                ? "This g++ is too new for nvcc. ./workbook setup finds or installs an older one."
                : "Run ./workbook setup to install what is missing and rebuild.");
}

bool check_toolkit(const Catalog& catalog, const Machine& machine) {
  const Toolchain& tools = catalog.tools;
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "kernel.cu", "__global__ void kernel(int* out) { *out = 1; }\n");
  const toolchain::Compiled nvcc =
      compile(tools, {scratch.path(), "kernel.cu", machine.architecture, {"-c"}});
  print_row(nvcc.succeeded() ? Status::passed : Status::failed, "toolkit",
            fmt::format("CUDA {} ({}), building for sm_{} with {}", tools.nvcc_version,
                        tools.nvcc.string(), machine.architecture, tools.cxx.string()));
  if (!nvcc.succeeded()) print_fix_for(nvcc);
  return nvcc.succeeded();
}

// Throws unless the grader passes a right answer, and finds the mistake in a wrong one.
void grade_checkup(const Catalog& catalog, const Machine& machine) {
  const Exercise checkup{"checkup", "ch00", "", 1, {kind::hazards}, catalog.checkup_judges};
  build_targets({machine.gpu_works ? "checkup" : "checkup_without_gpu"});
  const sys::ScratchFolder folder;
  const auto verdict_on = [&](const std::string& source) {
    sys::write_file(folder / checkup.file(), source);
    return grade(catalog, machine, checkup, {.folder = folder.path(), .timed = false});
  };
  const std::string source = sys::read_file(catalog.root / "common/checkup/checkup.cu");
  const Result right = verdict_on(source);
  const auto is_sound = [](const Check& check) {
    return check.on == "gpu" || check.status == Status::passed;
  };
  if (right.status != Status::passed || !std::ranges::all_of(right.checks, is_sound))
    throw std::runtime_error(right.explanation);
  const Result wrong = verdict_on(boost::replace_first_copy(source, "if (threadIdx.x < n)", ""));
  if (wrong.status_of(kind::hazards) != Status::failed) throw std::runtime_error(wrong.explanation);
}

bool check_grader(const Catalog& catalog, const Machine& machine) try {
  grade_checkup(catalog, machine);
  print_row(Status::passed, "simulator", "passed a right answer, and failed a wrong one");
  return true;
} catch (const std::runtime_error& error) {
  print_row(Status::failed, "simulator", "cannot grade a tiny answer");
  print_fix_for({.output = error.what()});
  return false;
}

}  // namespace

int doctor_command(const Catalog& catalog) {
  const Machine machine = examine_machine(catalog.tools);
  const bool can_grade = check_toolkit(catalog, machine) && check_grader(catalog, machine);

  if (machine.driver_version.empty()) {
    print_row(Status::not_checked, "driver", "none");
  } else {
    print_row(Status::passed, "driver",
              "runs programs built with CUDA up to " + machine.driver_version);
    print_fix(
        "That is the version nvidia-smi shows. It does not mean that a toolkit is installed.");
  }
  if (machine.gpu_works) {
    print_row(
        Status::passed, "GPU",
        fmt::format("{} (sm_{}) ran a test kernel", machine.gpu_name, machine.gpu_architecture));
    if (machine.sanitizer.empty()) {
      print_row(Status::not_checked, "sanitizer",
                "not installed, so only the simulator looks for hazards");
      print_fix("It comes with the full CUDA Toolkit, and with conda-forge's cuda-sanitizer-api.");
    } else {
      print_row(Status::passed, "sanitizer", machine.sanitizer);
    }
  } else {
    print_row(machine.gpu_is_faulty ? Status::failed : Status::not_checked, "GPU", machine.problem);
    print_fix(machine.fix);
    print_fix("Without a GPU, everything except speed is still graded.");
  }
  return can_grade && !machine.gpu_is_faulty ? 0 : 2;
}

}  // namespace tool
