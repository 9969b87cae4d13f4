#include <fmt/format.h>

#include "common/tool/commands.hpp"
#include "common/tool/diagnostics.hpp"
#include "common/tool/machine.hpp"
#include "common/tool/terminal.hpp"

namespace tool {
namespace {

void print_row(Status status, const std::string& subject, const std::string& text) {
  const char* mark = status == Status::passed   ? "ok   "
                     : status == Status::failed ? "FAULT"
                                                : "-    ";
  fmt::print("{} {:<10} {}\n", coloured(status, mark), subject, text);
}

void print_cure(const std::string& text) { fmt::print("{:17}{}\n", "", text); }

// Compiles a kernel with `compile`, which reads kernel.cu.
bool check_compiler(const std::string& subject, const std::string& description,
                    const Command& compile) {
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "kernel.cu", "__global__ void kernel(int* out) { *out = 1; }\n");
  const sys::Outcome outcome = exists(Path(compile[0]))
                                   ? sys::run(compile, scratch.path())
                                   : sys::Outcome{{}, 1, compile[0] + " is gone"};
  print_row(outcome.succeeded() ? Status::passed : Status::failed, subject, description);
  if (outcome.succeeded()) return true;
  print_cure(first_lines(outcome.output, 2));
  print_cure(outcome.output.find("unsupported GNU version") != std::string::npos
                 ? "This g++ is too new for nvcc. ./workbook setup finds or installs an older one."
                 : "Run ./workbook setup to install what is missing and build afresh.");
  return false;
}

}  // namespace

int doctor_command(const Catalog& catalog) {
  const Toolchain& tools = catalog.tools;
  const Machine machine = examine_machine(tools);
  const bool nvcc_works =
      check_compiler("toolkit",
                     fmt::format("CUDA {} ({}), building for sm_{} with {}", tools.nvcc_version,
                                 tools.nvcc.string(), machine.architecture, tools.cxx.string()),
                     {tools.nvcc, "-ccbin", tools.cxx, "-std=c++20",
                      "-arch=sm_" + machine.architecture, "-c", "kernel.cu"});
  const bool simulator_works =
      check_compiler("simulator", "checks answers, hazards and technique",
                     Command{tools.nvcc, "-ccbin", tools.cxx, "-arch=sm_80", "-c", "kernel.cu"} +
                         tools.simulator_flags);

  if (machine.driver_version.empty()) {
    print_row(Status::not_checked, "driver", "none");
  } else {
    print_row(Status::passed, "driver",
              "runs programs built with CUDA up to " + machine.driver_version);
    print_cure(
        "That is the version nvidia-smi shows. It does not mean that a toolkit is installed.");
  }
  if (machine.gpu_works) {
    print_row(
        Status::passed, "GPU",
        fmt::format("{} (sm_{}) ran a test kernel", machine.gpu_name, machine.gpu_architecture));
    if (machine.sanitizer.empty()) {
      print_row(Status::not_checked, "sanitizer",
                "not installed, so only the simulator looks for hazards");
      print_cure("It comes with the full CUDA Toolkit, and with conda-forge's cuda-sanitizer-api.");
    } else {
      print_row(Status::passed, "sanitizer", machine.sanitizer);
    }
  } else {
    print_row(machine.gpu_is_faulty ? Status::failed : Status::not_checked, "GPU", machine.problem);
    print_cure(machine.cure);
    print_cure("Without a GPU everything but speed is still graded.");
  }
  return nvcc_works && simulator_works && !machine.gpu_is_faulty ? 0 : 2;
}

}  // namespace tool
