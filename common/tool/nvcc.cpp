#include "common/tool/nvcc.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace tool {

sys::Outcome run_nvcc(const Toolchain& tools, const Answer& answer, const std::string& architecture,
                      const Command& options) {
  const Command language{"-std=c++20", "--expt-relaxed-constexpr", "-I."};
  const Command target{"-arch=sm_" + architecture, "-Wno-deprecated-gpu-targets"};
  const Command host{"-ccbin", tools.cxx, "-Xcompiler=-Wall,-fPIE"};
  const Command nvcc = Command{tools.nvcc, answer.source()} + language + target + host + options;
  // --extended-lambda includes <functional>, which makes nvcc take half as long again. So it is
  // given only to code that does not compile without it.
  sys::Outcome outcome = sys::run(nvcc, answer.scratch());
  if (outcome.succeeded() || outcome.ending != sys::Ending::exited) return outcome;
  return sys::run(nvcc + Command{"--extended-lambda"}, answer.scratch());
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
