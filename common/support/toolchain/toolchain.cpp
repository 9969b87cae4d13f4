#include "common/support/toolchain/toolchain.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <regex>

namespace toolchain {
namespace {

Command nvcc_for(const Tools& tools, const std::string& architecture) {
  const Command nvcc{tools.nvcc, "-ccbin", tools.cxx, "-Wno-deprecated-gpu-targets"};
  if (std::isdigit(architecture.back()) != 0) return nvcc + Command{"-arch=sm_" + architecture};
  // -arch=sm_90a would also build for plain sm_90, which lacks the very instructions that it is
  // for.
  return nvcc + Command{"-arch=compute_" + architecture,
                        "-code=sm_" + architecture + ",compute_" + architecture};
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

std::map<std::string, std::string> settings_of_nvcc(const Tools& tools) {
  std::map<std::string, std::string> settings;
  for (const std::string& line : sys::lines_of(
           sys::run({tools.nvcc, "-ccbin", tools.cxx, "--dryrun", "-c", "any.cu"}).output)) {
    const std::size_t equals = line.find('=');
    if (line.starts_with("#$ ") && equals != std::string::npos)
      settings[line.substr(3, equals - 3)] = line.substr(equals + 1);
  }
  return settings;
}

Path folder_of_programs(const Tools& tools) { return settings_of_nvcc(tools)["_HERE_"]; }

Path toolkit_program(const Tools& tools, const std::string& name) {
  const Path own = folder_of_programs(tools) / name;
  return exists(own) ? own : sys::find_program(name);
}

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

bool is_newer(const Tools& tools, const std::string& architecture, const std::string& than) {
  const int number = std::stoi(architecture);
  return std::ranges::count(tools.architectures, std::to_string(number)) > 0 &&
         std::pair(number, architecture) > std::pair(std::stoi(than), than);
}

std::string newer_architecture_for(const Tools& tools, Target target, const sys::Outcome& failure) {
  if (failure.ending != sys::Ending::exited || shows(failure, Trouble::punctuation)) return "";
  const std::string failed = target.architecture;
  const auto compile_for = [&](const std::string& architecture) {
    target.architecture = architecture;
    return compile(tools, target);
  };
  // Most errors are the same on every card, and one try with Hopper's shows that. Each of these has
  // instructions that no other card has. The headers hide some of Hopper's from older cards
  // altogether, but leave it to ptxas to refuse the later ones.
  for (const std::string architecture : {"90a", "100a", "120a"}) {
    if (!is_newer(tools, architecture, failed)) continue;
    const Compiled compiled = compile_for(architecture);
    if (!compiled.succeeded() && !shows(compiled, Trouble::instruction)) break;
    if (!compiled.succeeded()) continue;
    for (const std::string older : {"80", "89"}) {
      if (is_newer(tools, older, failed) && compile_for(older).succeeded()) return older;
    }
    return compile_for(architecture).succeeded() ? architecture
                                                 : "";  // a failure removes its files
  }
  return "";
}

sys::Outcome link_device_code(const Tools& tools, const Path& folder,
                              const std::string& architecture, const Command& objects,
                              const std::string& output) {
  return sys::run(nvcc_for(tools, architecture) +
                      Command{"-dlink", "--no-compress", "-Xcompiler=-fPIC", "-o", output} +
                      objects,
                  folder);
}

sys::Outcome assemble(const Tools& tools, const Path& ptx, const std::string& architecture,
                      const Command& options) {
  std::string text = sys::read_file(ptx);
  const std::string directive = "\n.target sm_";
  const std::size_t at = text.find(directive) + directive.size();
  const std::string own = text.substr(at, text.find_first_of(",\n", at) - at);
  const std::string target = own == architecture + 'a' ? own : architecture;
  text.replace(at, own.size(), target);
  const sys::ScratchFolder scratch;
  sys::write_file(scratch / "code.ptx", text);
  return sys::run(Command{tools.nvcc, "-ccbin", tools.cxx, "-Wno-deprecated-gpu-targets",
                          "-arch=sm_" + target, "-cubin", "code.ptx"} +
                      options,
                  scratch.path());
}

Listing disassemble(const Tools& tools, const Path& nvdisasm, const Path& ptx,
                    const std::string& architecture, const Command& options) {
  const sys::ScratchFolder scratch;
  assemble(tools, ptx, architecture, options + Command{"-lineinfo", "-o", scratch / "code.cubin"});
  sys::run(
      {"sh", "-c", "\"$0\" --print-code --print-line-info-inline code.cubin >code.sass", nvdisasm},
      scratch.path());
  static const std::regex section(R"(\.text\.(.*):)");
  static const std::regex place(R"re(\s*//## File "(.*?)", line (\d+).*)re");
  static const std::regex instruction(R"(\s*/\*[0-9a-f]+\*/\s+(.*?) ?;.*)");
  Listing listing;
  std::string kernel;
  MachineInstruction next;
  std::smatch parts;
  for (const std::string& line : sys::lines_of(sys::read_file(scratch / "code.sass"))) {
    if (std::regex_match(line, parts, instruction)) {
      next.text = parts.str(1);
      if (next.text != "NOP") listing[kernel].push_back(next);
    } else if (std::regex_match(line, parts, place)) {
      if (!next.text.empty()) next = {};
      next.trace.emplace_back(parts.str(1), std::stoi(parts.str(2)));
    } else if (std::regex_match(line, parts, section)) {
      kernel = parts.str(1);
    }
  }
  return listing;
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
