#include "common/tool/nvcc.hpp"

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>

#include "common/tool/diagnostics.hpp"
#include "common/tool/withheld.hpp"

namespace tool {
namespace {

// A compilation that has read a solution or a hidden test fails, and its output is dropped, since
// that may quote them. SUNPRO_DEPENDENCIES makes each of nvcc's passes add the files that it has
// read to one list. A pass that stops early adds none, but names the file that it was in.
sys::Outcome compile_own_code(const Command& nvcc, const Answer& answer) {
  static std::atomic<int> runs = 0;
  const Path list = answer.scratch() / ("included" + std::to_string(++runs) + ".d");
  sys::write_file(list, "");
  sys::Outcome outcome = sys::run(
      Command{"env", "SUNPRO_DEPENDENCIES=" + list.filename().string()} + nvcc, answer.scratch());
  std::vector<Path> files = prerequisites_in(sys::read_file(list));
  files.push_back(first_error_place(outcome).first);
  for (const Path& file : files) {
    if (!answer.may_not_include(file)) continue;
    // As if it had been stopped, so that it is not tried again with other flags.
    return {sys::Ending::signalled, SIGTERM,
            answer.source().string() + ": error: it includes " + file.filename().string() +
                " from the solutions or the hidden tests. An answer must be your own code.\n"};
  }
  return outcome;
}

}  // namespace

sys::Outcome run_nvcc(const Toolchain& tools, const Answer& answer, const std::string& architecture,
                      const Command& options) {
  const Command language{"-std=c++20", "--expt-relaxed-constexpr", "-I."};
  const Command target{"-arch=sm_" + architecture, "-Wno-deprecated-gpu-targets"};
  const Command host{"-ccbin", tools.cxx, "-Xcompiler=-Wall,-fPIE"};
  const Command nvcc = Command{tools.nvcc, answer.source()} + language + target + host + options;
  // --extended-lambda includes <functional>, which makes nvcc take half as long again. So it is
  // given only to code that does not compile without it.
  sys::Outcome outcome = compile_own_code(nvcc, answer);
  if (outcome.succeeded() || outcome.ending != sys::Ending::exited) return outcome;
  return compile_own_code(nvcc + Command{"--extended-lambda"}, answer);
}

bool builds_for_newer_card(const Toolchain& tools, const Answer& answer, const Command& options,
                           const sys::Outcome& on_sm_80) {
  // Each of these has instructions that no other card has. The headers hide some of Hopper's from
  // older cards altogether, but leave it to ptxas to refuse the later ones.
  for (const std::string architecture : {"90", "100", "120"}) {
    if (on_sm_80.ending != sys::Ending::exited ||
        std::ranges::count(tools.architectures, architecture) == 0)
      break;
    const sys::Outcome outcome = run_nvcc(tools, answer, architecture + 'a', options);
    if (outcome.succeeded()) return true;
    if (outcome.output.find("ptxas") == std::string::npos) break;
  }
  return false;
}

bool suits_sm_75(const Toolchain& tools, const Path& ptx) {
  const Path older = ptx.parent_path() / "retargeted.ptx";
  sys::write_file(older,
                  boost::replace_first_copy(sys::read_file(ptx), ".target sm_80", ".target sm_75"));
  return sys::run({tools.nvcc, "-ccbin", tools.cxx, "-arch=sm_75", "-cubin", "-Xptxas=-O0", older},
                  ptx.parent_path())
      .succeeded();
}

}  // namespace tool
