// Stands in for nvcc. It compiles each CUDA source for the simulator, and leaves the rest to nvcc.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <future>

#include "common/cli/exec/nvcc_line.hpp"
#include "common/cli/exec/toolkit.hpp"
#include "common/cli/programs/commands.hpp"
#include "common/cli/programs/objects.hpp"
#include "common/simulator/include/device_spec.hpp"

namespace tool {
namespace {

// A card that the simulator does not have is replaced by the nearest one. Code for one card alone,
// such as sm_100a, stays as it is.
std::string card_for(const Toolchain& tools, const NvccLine& line) {
  const std::string& named = line.architecture;
  if (named.empty()) return tools.simulated_architecture;
  int nearest = std::stoi(named);
  if (sim::hardware::has_card_of(nearest) || std::isalpha(named.back()) != 0) return named;
  while (nearest > 0 && !sim::hardware::has_card_of(nearest)) --nearest;
  std::string card = nearest > 0 ? std::to_string(nearest) : tools.simulated_architecture;
  if (!line.sources.empty())
    fmt::print(stderr, "workbook: the simulator has no sm_{}, so this is built for sm_{}.\n", named,
               card);
  return card;
}

// The hooks in host code need g++.
std::string compiler_for(const Toolchain& tools, const NvccLine& line) {
  const bool is_clang = Path(line.compiler).filename().string().find("clang") != std::string::npos;
  return line.compiler.empty() || is_clang ? tools.cxx.string() : line.compiler;
}

class Wrapper {
 public:
  Wrapper(const Toolchain& tools, const Toolkit& toolkit, const NvccLine& line)
      : tools_(tools),
        toolkit_(toolkit),
        line_(line),
        nvcc_({toolkit.real_nvcc(), "-ccbin", compiler_for(tools, line)}) {
    const std::string card = card_for(tools, line);
    nvcc_ = nvcc_ + Command{"-arch=compute_" + card, fmt::format("-code=sm_{0},compute_{0}", card),
                            "-Wno-deprecated-gpu-targets"};
    if (line.is_relocatable) nvcc_.emplace_back("-rdc=true");
  }

  int run() {
    const bool links = line_.job == NvccLine::Job::link;
    Command objects;
    for (const Path source : line_.sources) {
      const Path object =
          links ? scratch_ / fmt::format("{}-{}.o", objects.size(), source.stem().string())
                : Path(line_.output_folder) /
                      (line_.output.empty() ? source.stem().string() + ".o" : line_.output);
      if (const int status = compile(source, object); status != 0) return status;
      objects.push_back(object);
    }
    if (!links && line_.for_the_rest.empty() && !objects.empty()) return 0;
    Command rest = nvcc_ + line_.options +
                   (links ? objects + search_path() : Command{"-c"} + line_.for_objects) +
                   line_.for_the_rest;
    // nvlink would warn that our stand-ins for static libraries are not archives.
    if (std::ranges::count(rest, "-dlink") > 0)
      rest.insert(rest.begin() + 1, "-L" + tools_.cuda_libraries.string());
    if (line_.sources.empty()) rest = rest + line_.for_sources;
    if (!line_.output.empty()) rest = rest + Command{"-o", line_.output};
    if (!line_.output_folder.empty()) rest = rest + Command{"-odir", line_.output_folder};
    return sys::run_attached(rest + Command{"--no-compress"});
  }

 private:
  int compile(const Path& source, const Path& object) const {
    const Path ptx = scratch_ / "debug.ptx";
    const Command common = line_.options + line_.for_sources + Command{source};
    auto unoptimised = std::async(line_.is_debug ? std::launch::deferred : std::launch::async, [&] {
      return sys::run(nvcc_ + common + Command{"-ptx", "-G", "-w", "-o", ptx}, ".",
                      {.time = std::chrono::hours(1), .memory_bytes = sys::unlimited});
    });
    // Ours come first, so that a project's -g is not undone.
    Command flags = flags_for_simulator(tools_);
    if (line_.is_debug) std::ranges::replace(flags, std::string("-lineinfo"), std::string("-G"));
    // None of these works with the hooks.
    const Command undone{"-Xcompiler=-fno-sanitize=address,-fno-sanitize=leak,-fno-lto"};
    const int status = sys::run_attached(nvcc_ + flags + common + undone + line_.for_objects +
                                         Command{"-c", "-o", object});
    if (status != 0) return status;
    finish_object(tools_, object, !line_.is_debug && unoptimised.get().succeeded() ? ptx : Path(),
                  object);
    return 0;
  }

  // With these, what is built also runs outside `exec`.
  Command search_path() const {
    Command options;
    for (const std::string& folder : toolkit_.library_folders(tools_)) {
      if (folder.find_first_of(" $'\",") == std::string::npos)
        options.push_back("-Xlinker=-rpath=" + folder);
    }
    return options;
  }

  const Toolchain& tools_;
  const Toolkit& toolkit_;
  const NvccLine& line_;
  Command nvcc_;
  sys::ScratchFolder scratch_;
};

}  // namespace

int nvcc_command(const Catalog& catalog, const Path& toolkit, const Names& arguments) {
  const sys::ScratchFolder scratch;
  const NvccLine line(arguments, scratch.path());
  const Toolkit own{toolkit};
  if (line.job == NvccLine::Job::other)
    return sys::run_attached(Command{own.real_nvcc()} + arguments);
  return Wrapper(catalog.tools, own, line).run();
}

}  // namespace tool
