// Stands in for nvcc. It compiles each CUDA source for the simulator, and leaves the rest to nvcc.
#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "common/cli/exec/nvcc_line.hpp"
#include "common/cli/exec/toolkit.hpp"
#include "common/cli/programs/commands.hpp"
#include "common/cli/programs/objects.hpp"

namespace tool {
namespace {

class Wrapper {
 public:
  Wrapper(const Toolchain& tools, const Toolkit& toolkit, const NvccLine& line)
      : tools_(tools), toolkit_(toolkit), line_(line), nvcc_({toolkit.real_nvcc()}) {
    const auto names_compiler = [](const std::string& word) {
      return word.starts_with("-ccbin") || word.starts_with("--compiler-bindir");
    };
    if (std::ranges::none_of(line.options, names_compiler))
      nvcc_ = nvcc_ + Command{"-ccbin", tools.cxx};
    const std::string card =
        line.architecture.empty() ? tools.simulated_architecture : line.architecture;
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
    const int status =
        sys::run_attached(nvcc_ + flags + common + line_.for_objects + Command{"-c", "-o", object});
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
  const NvccLine line(arguments);
  const Toolkit own{toolkit};
  if (line.job == NvccLine::Job::other)
    return sys::run_attached(Command{own.real_nvcc()} + arguments);
  return Wrapper(catalog.tools, own, line).run();
}

}  // namespace tool
