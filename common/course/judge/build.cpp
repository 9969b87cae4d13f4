#include "common/course/judge/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <regex>

#include "common/course/judge/compilation.hpp"
#include "common/course/judge/inspection.hpp"
#include "common/course/judge/newer_code.hpp"
#include "common/simulator/include/device_spec.hpp"
#include "common/simulator/include/ptx_tools.hpp"

namespace tool {
namespace {

using toolchain::first_error;
using toolchain::Symbols;

// Makes the library that the runner loads. A debugger has to follow the answer into the simulator,
// so for that it makes a program with the tests in it. Returns the first function that is not
// defined, if there is one.
std::string link_answer(const Toolchain& tools, const Answer& answer, const Command& objects,
                        const Command* debugged_with, const Path& output) {
  const Judges& judges = answer.exercise().judges;
  // The answer comes first, so that its instrumented copies of std::fill and the like are used.
  const sys::Outcome linked =
      debugged_with != nullptr
          ? link(tools, answer.scratch(), output, objects + judges.test_objects + *debugged_with)
          : link(tools, answer.scratch(), output,
                 objects + Command{judges.receivers, "-shared", "-Wl,-Bsymbolic,--no-undefined"} +
                     tools.runner_libraries);
  if (linked.succeeded()) return "";
  const Command missing = toolchain::undefined_functions(linked);
  if (missing.empty()) throw std::runtime_error("the linker failed:\n" + linked.output);
  return missing[0];
}

// Returns the object that lets gdb follow the student's kernels.
std::string compile_mirrors(const Toolchain& tools, const Answer& answer) {
  const std::string source =
      sim::mirror_source({sys::read_file(answer.scratch() / debug_ptx)},
                         [&](const std::string& file) { return answer.owns(file); });
  return compile_generated(tools, answer.scratch(), "mirrors", source, ".");
}

// What is wrong with the functions that the answer defines, or nothing.
std::string signature_problem(const Toolchain& tools, const Answer& answer, const Path& object) {
  const Symbols defined = symbols(tools, {"--defined-only", "--demangle"}, {object});
  if (defined.contains("main"))
    return "The file defines main(). Remove it: the tests have their own main().";
  for (std::string needed : symbols(tools, {"--undefined-only", "--demangle"},
                                    {answer.exercise().judges.test_objects[0]})) {
    if (!needed.starts_with("workbook::") || defined.contains(needed)) continue;
    needed = std::regex_replace(needed, std::regex(R"(CUstream_st\*)"), "cudaStream_t");
    return fmt::format(
        "The file does not define\n  {}\nIts name, namespace and parameters must be those in "
        "chapters/{}/contract.hpp.",
        needed, answer.exercise().chapter);
  }
  return "";
}

bool calls(const Symbols& needed, std::string_view function) {
  return std::ranges::any_of(needed,
                             [&](const std::string& name) { return name.starts_with(function); });
}

bool mentions_architecture(const Answer& answer) {
  return std::ranges::any_of(answer.sources(), [&](const auto& source) {
    return tool::mentions_architecture(answer.scratch() / "exercises" / source.first);
  });
}

Check failed_build(const Topic& topic, std::string message) {
  return {kind::build, "nvcc", Status::failed, std::move(message), topic};
}

void link_for_simulator(const Toolchain& tools, const Answer& answer, const Command& objects,
                        Build& build) {
  const Path program = answer.scratch() / "on_simulator";
  const std::string missing =
      link_answer(tools, answer, objects,
                  build.is_for_debugger ? &tools.simulator_libraries : nullptr, program);
  if (missing.empty()) return void(build.simulator_program = program);
  if (std::regex_search(missing, std::regex("^(grading|runner|sim|Catch)::")) &&
      !symbols(tools, {"--undefined-only", "--demangle"}, objects).contains(missing)) {
    throw std::runtime_error("the workbook's own build is incomplete; run ./workbook setup");
  }
  if (std::regex_search(missing, std::regex("^(cu|nv|__cuda|__tsan)"))) {
    build.simulator_lack = "the simulator does not support " + missing;
  } else if (const std::string prefix = "__device_builtin_variable_"; missing.starts_with(prefix)) {
    build.check = failed_build(topic::link, "Host code uses " + missing.substr(prefix.size()) +
                                                ", which exists only in kernels.");
  } else {
    build.check = failed_build(topic::link, missing + " is used, but never defined.");
  }
}

// The workbook's oldest card is an sm_75. Most answers are the same code there.
OlderCard build_for_sm_75(const Toolchain& tools, const Answer& answer, int architecture) {
  if (!answer.exercise().architecture.empty()) return {.builds = false};
  const Path ptx = answer.scratch() / (answer.exercise().name + ".ptx");
  if (!mentions_architecture(answer) && assemble(tools, ptx, "75", {"-Xptxas=-O0"}).succeeded())
    return {};
  create_directory(answer.scratch() / "sm_75");
  const sys::Outcome nvcc = compile_answer(
      tools, answer, "75",
      {"-cubin", "-o", "sm_75/answer.cubin", "-lineinfo", "--keep", "--keep-dir=sm_75"});
  if (!nvcc.succeeded())
    return {.builds = false,
            .note = fmt::format("This needs sm_{} or newer. For sm_75, such as a T4, nvcc says: {}",
                                architecture, first_error(nvcc).text)};
  copy_file(answer.scratch() / "sm_75" / ptx.filename(), answer.scratch() / "sm_75.ptx");
  return {.ptx = "sm_75.ptx"};
}

}  // namespace

Build build_answer(const Toolchain& tools, const Machine& machine, Answer& answer,
                   bool for_debugger, const std::string& architecture) {
  const auto start_nvcc = [&](const std::string& target, const Command& options) {
    return std::async(std::launch::async, [&, target, options] {
      return compile_answer(tools, answer, target, options);
    });
  };
  const std::string& only = answer.exercise().architecture;
  std::string built_for = !only.empty()          ? only
                          : architecture.empty() ? tools.simulated_architecture
                                                 : architecture;
  const bool suits_gpu =
      machine.gpu_works && (only.empty() || only.starts_with(machine.architecture));
  const Command debug_options{"-ptx", "-G", "-o", debug_ptx};
  auto unoptimised = start_nvcc(built_for, debug_options);
  auto for_gpu = !suits_gpu
                     ? std::future<sys::Outcome>()
                     : start_nvcc(only.empty() ? machine.architecture : only,
                                  Command{"-c", "-o", "for_gpu.o"} +
                                      (for_debugger ? Command{"-g", "-G"} : Command{"-lineinfo"}));
  // --keep leaves the PTX and the preprocessed text, which are read later.
  const Command options = Command{"-c", "-o", "answer.o", "--keep"} + tools.simulator_flags +
                          (for_debugger ? Command{"-Xcompiler=-g2"}
                                        : Command{"-Xcompiler=-fsanitize-coverage=trace-pc",
                                                  "-Xcompiler=-fsanitize-coverage=trace-cmp"});
  const sys::Outcome nvcc = compile_answer(tools, answer, built_for, options);

  Build build;
  build.is_for_debugger = for_debugger;
  build.check = judge_compilation(nvcc, answer);
  if (build.check.status == Status::failed) {
    const std::string newer =
        newer_architecture_for(tools, target_of(answer, built_for, options), nvcc);
    if (newer.empty()) return build;
    build.check = {kind::build, "nvcc", Status::passed};
    if (architecture.empty() && is_simulated(newer)) {
      unoptimised.wait();
      unoptimised = start_nvcc(built_for = newer, debug_options);
    } else {
      build.simulator_lack = "it " + need_of_newer_card(built_for, newer, nvcc);
    }
  }
  const Path object = answer.scratch() / "answer.o";
  build.vendor_library = inspect(answer, answer.scratch() / (answer.exercise().name + ".cpp4.ii"));
  build.unset_variable = unset_host_variable(nvcc, answer);
  const Symbols needed = symbols(tools, {"--undefined-only", "--demangle"}, {object});
  build.asks_about_card =
      calls(needed, "cudaDeviceGetAttribute") || calls(needed, "cudaGetDeviceProperties");
  build.asks_for_shared_memory = calls(needed, "cudaFuncSetAttribute");
  build.card.architecture = std::stoi(built_for);
  // An answer may be for the card that has the most. A grade then tries it on the others.
  if (architecture.empty() && build.asks_for_shared_memory)
    build.card.card = sim::hardware::device_specs[0].name;
  if (const std::string problem = signature_problem(tools, answer, object); !problem.empty()) {
    build.check = failed_build(topic::signature, problem);
    return build;
  }

  build.has_debug_ptx = unoptimised.get().succeeded();
  if (build.simulator_lack.empty()) {
    build.sm_75 = std::async(std::launch::async, build_for_sm_75, std::cref(tools),
                             std::cref(answer), build.card.architecture);
    const bool has_mirrors = for_debugger && build.has_debug_ptx;
    link_for_simulator(
        tools, answer,
        has_mirrors ? Command{object, compile_mirrors(tools, answer)} : Command{object}, build);
  }

  if (!machine.gpu_works) {
    build.gpu_lack = machine.problem;
  } else if (!suits_gpu) {
    build.gpu_lack =
        fmt::format("it needs sm_{}, and this card is an sm_{}", only, machine.architecture);
  } else if (const sys::Outcome outcome = for_gpu.get(); !outcome.succeeded()) {
    build.gpu_lack = fmt::format("it does not build for this card, an sm_{} ({})",
                                 machine.architecture, first_error(outcome).text);
  }
  return build;
}

std::string note_on_newer_code(const Toolchain& tools, const Answer& answer, const Build& build) {
  if (!mentions_architecture(answer)) return "";
  return note_on_newer_code(tools, target_of(answer, std::to_string(build.card.architecture), {}),
                            [&](const Path& file, int line) { return answer.locate(file, line); });
}

Path link_for_gpu(const Toolchain& tools, const Answer& answer, Build& build) {
  Path program = answer.scratch() / "on_gpu";
  const std::string missing =
      link_answer(tools, answer, {"for_gpu.o"},
                  build.is_for_debugger ? &tools.gpu_libraries : nullptr, program);
  if (missing.empty()) return program;
  if (missing.starts_with("cu")) {
    build.gpu_lack = "on a GPU the grader does not support " + missing;
  } else {
    build.check = failed_build(topic::link, missing + " is used, but never defined.");
  }
  return {};
}

}  // namespace tool
