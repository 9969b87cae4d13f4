#include "common/tool/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <regex>

#include "common/simulator/compiler/tokens.hpp"
#include "common/tool/diagnostics.hpp"
#include "common/tool/symbols.hpp"

namespace tool {
namespace {

sys::Outcome link(const Toolchain& tools, const Answer& answer, const Command& inputs,
                  const Path& program) {
  return sys::run(
      Command{tools.cxx, "-pie", "-o", program} + answer.exercise().test_objects + inputs,
      answer.scratch());
}

sys::Outcome build_for_simulator(const Toolchain& tools, const Answer& answer, const Path& program,
                                 bool for_debugger) {
  sys::Outcome compiled =
      sys::run({tools.simcc, answer.source(), "simulated.o", "-I.", for_debugger ? "-g2" : "-g1"},
               answer.scratch());
  if (!compiled.succeeded()) return compiled;
  return link(tools, answer, Command{"simulated.o"} + tools.simulator_libraries, program);
}

// What is wrong with the functions that the answer defines, or nothing.
std::string signature_problem(const Toolchain& tools, const Answer& answer, const Path& object) {
  const Symbols defined = symbols(tools, {"--defined-only", "--demangle"}, {object});
  if (defined.contains("main")) return "The file defines main(). The tests bring their own.";
  for (std::string needed :
       symbols(tools, {"--undefined-only", "--demangle"}, {answer.exercise().test_objects[0]})) {
    if (!needed.starts_with("workbook::") || defined.contains(needed)) continue;
    needed = std::regex_replace(needed, std::regex(R"(CUstream_st\*)"), "cudaStream_t");
    return fmt::format(
        "The file does not define\n  {}\nIts name, namespace and parameters must be those in "
        "chapters/{}/contract.hpp.",
        needed, answer.exercise().chapter);
  }
  return "";
}

// Reads the text that nvcc compiled, to learn which files it came from and which libraries it uses.
Check inspect(Answer& answer) {
  const std::string text = sys::read_file(answer.scratch() / (answer.exercise().name + ".cpp4.ii"));
  const std::vector<sim::Token> tokens = sim::tokenize(text);
  Check check{"answers", "nvcc"};
  std::string_view file;
  bool students = false;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const sim::Token& token = tokens[i];
    if (token.file != file) {
      file = token.file;
      students = answer.owns(file);
      if (students) answer.depends_on(file);
    }
    if (!students || check.status == Status::failed) continue;
    const bool names_scope = tokens[i + 1].text == "::" || tokens[i - 1].text == "namespace" ||
                             (i > 2 && tokens[i - 3].text == "namespace");
    const bool is_cublas = token.text.starts_with("cublas") && tokens[i + 1].text == "(";
    if (!is_cublas && !(names_scope && (token.text == "cub" || token.text == "thrust"))) continue;
    check = {"answers", "nvcc", Status::failed,
             fmt::format("The code uses {}.", is_cublas             ? "cuBLAS"
                                              : token.text == "cub" ? "CUB"
                                                                    : "Thrust"),
             "vendor-library"};
    if (const auto location = answer.locate(file, token.line)) check.locations = {*location};
  }
  return check;
}

bool asks_about_card(const Symbols& needed) {
  return std::ranges::any_of(needed, [](const std::string& name) {
    return name.starts_with("cudaDeviceGetAttribute") ||
           name.starts_with("cudaGetDeviceProperties");
  });
}

Check failed_build(const char* topic, std::string message) {
  return {"build", "nvcc", Status::failed, std::move(message), topic};
}

}  // namespace

sys::Outcome run_nvcc(const Toolchain& tools, const Machine& machine, const Answer& answer,
                      const Command& options) {
  const Command language{"-std=c++20", "--expt-relaxed-constexpr", "-I."};
  const Command target{"-arch=sm_" + machine.architecture, "-Wno-deprecated-gpu-targets"};
  const Command host{"-ccbin", tools.cxx, "-Xcompiler=-Wall,-fPIE"};
  const Command nvcc = Command{tools.nvcc, answer.source(), "-o", "answer.o", "-c"} + language +
                       target + host + options;
  // --extended-lambda includes <functional>, which makes nvcc take half as long again. So it is
  // given only to code that does not compile without it.
  sys::Outcome outcome = sys::run(nvcc, answer.scratch());
  if (outcome.succeeded() || outcome.ending != sys::Ending::exited) return outcome;
  return sys::run(nvcc + Command{"--extended-lambda"}, answer.scratch());
}

Build build_answer(const Toolchain& tools, const Machine& machine, Answer& answer,
                   bool for_debugger) {
  const Path program = answer.scratch() / "on_simulator";
  auto pending = std::async(std::launch::async, [&] {
    return build_for_simulator(tools, answer, program, for_debugger);
  });
  // --keep leaves the PTX and the preprocessed text, which are read later.
  const Command options =
      for_debugger ? Command{"--keep", "-g", "-G"} : Command{"--keep", "-lineinfo"};
  const sys::Outcome nvcc = run_nvcc(tools, machine, answer, options);
  const sys::Outcome simulated = pending.get();

  Build build;
  build.check = judge_compilation(nvcc, answer);
  if (build.check.status == Status::failed) return build;
  build.object = answer.scratch() / "answer.o";
  build.vendor_library = inspect(answer);
  const Symbols needed = symbols(tools, {"--undefined-only", "--demangle"}, {build.object});
  build.asks_about_card = asks_about_card(needed);

  if (const std::string problem = signature_problem(tools, answer, build.object);
      !problem.empty()) {
    build.check = failed_build("signature", problem);
  } else if (simulated.succeeded()) {
    build.simulator_program = program;
  } else if (const std::string missing = undefined_function(simulated.output);
             !missing.empty() && !missing.starts_with("cu") && needed.contains(missing)) {
    build.check = failed_build("link", missing + " is used, but never defined.");
  } else {
    build.simulator_lack = simulator_lack(simulated, answer);
  }
  return build;
}

Path link_for_gpu(const Toolchain& tools, const Answer& answer, Build& build, bool for_speed) {
  Path program = answer.scratch() / (for_speed ? "timed_on_gpu" : "on_gpu");
  const Command rivals = for_speed ? answer.exercise().speed_objects : Command{};
  const sys::Outcome linked =
      link(tools, answer, Command{build.object} + rivals + tools.gpu_libraries, program);
  if (linked.succeeded()) return program;
  const std::string missing = undefined_function(linked.output);
  if (missing.empty()) throw std::runtime_error("the linker failed:\n" + linked.output);
  build.check = failed_build("link", missing + " is used, but never defined.");
  return {};
}

}  // namespace tool
