#include "common/support/toolchain/toolchain.hpp"

#include <algorithm>
#include <atomic>

namespace toolchain {
namespace {

Command nvcc_for(const Tools& tools, const std::string& architecture) {
  return {tools.nvcc, "-ccbin", tools.cxx, "-arch=sm_" + architecture,
          "-Wno-deprecated-gpu-targets"};
}

// SUNPRO_DEPENDENCIES makes each of nvcc's passes add the files that it has read to one list.
// Unlike -MD, it does so even if a later pass fails.
Compiled run_nvcc(const Tools& tools, const Target& target, const Command& more) {
  static std::atomic<int> runs = 0;
  const std::string list = "inputs" + std::to_string(++runs) + ".d";
  sys::write_file(target.folder / list, "");
  Command command = Command{"env", "SUNPRO_DEPENDENCIES=" + list} +
                    nvcc_for(tools, target.architecture) +
                    Command{target.source, "--expt-relaxed-constexpr",
                            "-Xcompiler=-fPIC,-fno-semantic-interposition"};
  if (!target.standard.empty()) command.push_back("-std=" + target.standard);
  Compiled compiled{sys::run(command + target.options + more, target.folder, target.limits)};
  compiled.inputs = prerequisites_in(sys::read_file(target.folder / list));
  remove(target.folder / list);
  compiled.inputs.insert(compiled.inputs.end(), {target.source, first_error(compiled).file});
  std::erase_if(compiled.inputs, [&](const Path& file) {
    std::error_code unreadable;
    return !is_regular_file(target.folder / file, unreadable);  // such as nvcc's temporary files
  });
  return compiled;
}

}  // namespace

Compiled compile(const Tools& tools, const Target& target) {
  // --extended-lambda includes <functional>, which makes nvcc take half as long again. So it is
  // given only to code that asks for it.
  Compiled compiled = run_nvcc(tools, target, {});
  const Command flag{"--extended-lambda"};
  if (compiled.succeeded() || !shows(compiled, Trouble::device_lambda) ||
      std::ranges::count(target.options, flag[0]) > 0)
    return compiled;
  return run_nvcc(tools, target, flag);
}

bool builds_for_newer_card(const Tools& tools, Target target, const sys::Outcome& failure) {
  if (failure.ending != sys::Ending::exited || shows(failure, Trouble::punctuation)) return false;
  // Each of these has instructions that no other card has. The headers hide some of Hopper's from
  // older cards altogether, but leave it to ptxas to refuse the later ones.
  for (const std::string architecture : {"90", "100", "120"}) {
    if (std::ranges::count(tools.architectures, architecture) == 0) break;
    target.architecture = architecture + 'a';
    const Compiled compiled = compile(tools, target);
    if (compiled.succeeded()) return true;
    if (!shows(compiled, Trouble::instruction)) break;
  }
  return false;
}

sys::Outcome assemble(const Tools& tools, const Path& ptx, const std::string& architecture,
                      const Command& options) {
  std::string text = sys::read_file(ptx);
  const std::string directive = "\n.target sm_";
  const std::size_t at = text.find(directive) + directive.size();
  text.replace(at, text.find_first_of(",\n", at) - at, architecture);
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "code.ptx", text);
  return sys::run(nvcc_for(tools, architecture) + Command{"-cubin", "code.ptx"} + options,
                  scratch.path());
}

std::string compile_generated(const Tools& tools, const Path& folder, const std::string& name,
                              const std::string& source, const Path& include_folder) {
  sys::write_file(folder / (name + ".cpp"), source);
  sys::output_of(
      {tools.cxx, "-std=c++20", "-w", "-g", "-fPIE", "-I", include_folder, "-c", name + ".cpp"},
      folder);
  return name + ".o";
}

sys::Outcome link(const Tools& tools, const Path& folder, const Path& program,
                  const Command& inputs) {
  const bool is_library = std::ranges::count(inputs, "-shared") > 0;
  return sys::run(
      Command{tools.cxx, "-o", program} + inputs + (is_library ? Command() : Command{"-pie"}),
      folder);
}

Symbols symbols(const Tools& tools, const Command& options, const Command& files) {
  // Told the format, nm does not load every linker plugin on the machine to ask.
  const Command nm{tools.nm, "--target=elf64-little", "--extern-only", "--format=just-symbols"};
  const auto lines = sys::lines_of(sys::output_of(nm + options + files));
  return {lines.begin(), lines.end()};
}

}  // namespace toolchain
