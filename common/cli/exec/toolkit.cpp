#include "common/cli/exec/toolkit.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <regex>

#include "common/course/judge/explain.hpp"

namespace tool {
namespace {

std::string value_of(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

Command folders_of_simulator(const Toolchain& tools) {
  Command folders;
  const std::string option = "-Wl,-rpath,";
  for (const std::string& word : tools.program_libraries) {
    if (word.starts_with(option) && !word.starts_with(option + "/usr/lib"))
      folders.push_back(word.substr(option.size()));
  }
  return folders;
}

void link_to(const Path& target, const Path& link) {
  if (is_symlink(link)) remove(link);
  create_symlink(target, link);
}

void write_script(const Path& file, const std::string& line) {
  sys::write_file(file, "#!/bin/sh\n" + line + '\n');
  permissions(file, std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
}

// nvcc takes its toolkit to be beside the name that it was started by. So a link to it, with this
// file beside it, compiles as usual, but links with our libraries and tells CMake of them.
std::string profile_for(const Toolchain& tools, const Path& real) {
  std::string profile = "TOP = $(_HERE_)/..\n";
  const auto settings = settings_of_nvcc(tools);
  for (const char* name : {"CICC_PATH", "NVVMIR_LIBRARY_DIR", "INCLUDES", "SYSTEM_INCLUDES"}) {
    if (settings.contains(name)) profile += fmt::format("{} = {}\n", name, settings.at(name));
  }
  return profile + fmt::format("PATH += $(CICC_PATH):{}:\n", real.parent_path().string()) +
         "LIBRARIES =+ $(_SPACE_) \"-L$(TOP)/lib64\"\n";
}

void make_programs(const Catalog& catalog, const Toolkit& toolkit) {
  const Path bin = toolkit.folder / "bin";
  const Path real = canonical(folder_of_programs(catalog.tools) / "nvcc");
  sys::write_file(bin / "nvcc.profile", profile_for(catalog.tools, real));
  link_to(real, toolkit.real_nvcc());
  for (const char* name : {"crt", "ptxas", "nvlink", "fatbinary", "cuobjdump", "nvdisasm"}) {
    if (exists(real.parent_path() / name)) link_to(real.parent_path() / name, bin / name);
  }
  if (const Path nvvm = real.parent_path() / "../nvvm"; exists(nvvm))
    link_to(nvvm, toolkit.folder / "nvvm");
  link_to(catalog.tools.cuda_include, toolkit.folder / "include");

  // Meson looks for the headers and the libraries in these.
  if (const Path targets = real.parent_path() / "../targets"; is_directory(targets)) {
    for (const auto& entry : std::filesystem::directory_iterator(targets)) {
      const Path own = toolkit.folder / "targets" / entry.path().filename();
      create_directories(own);
      link_to("../../include", own / "include");
      link_to("../../lib64", own / "lib");
    }
  }
  // Our libraries must come before those of -L/usr/local/cuda/lib64, whichever compiler links.
  write_script(bin / "ld", fmt::format(R"(IFS=:
for folder in $PATH; do
  if [ -x "$folder/ld" ] && [ ! -e "$folder/real-nvcc" ]; then exec "$folder/ld" -L{} "$@"; fi
done
echo "ld is not installed" >&2 && exit 127)",
                                       shell_word(toolkit.folder / "lib64")));

  std::string line = "exec";
  for (const std::string& word : own_command(catalog, "nvcc") + Command{toolkit.folder})
    line += ' ' + shell_word(word);
  write_script(bin / "nvcc", line + " \"$@\"");
  write_script(bin / "__nvcc_device_query", "printf " + catalog.tools.simulated_architecture);
}

// A library of the functions that the simulator does not have. Each says so, if it is called.
Path make_stand_ins(const Toolchain& tools, const Path& folder, const Command& libraries) {
  Command ours = tools.program_libraries;
  std::erase_if(ours, [](const std::string& word) { return !word.ends_with(".a"); });
  const toolchain::Symbols supplied = symbols(tools, {"--defined-only"}, ours);
  const std::regex public_name(R"(((?:cu|nccl|npp|nv)\w+?)(_v\d)?(@.*)?)");
  std::set<std::string> lines;
  std::smatch parts;
  for (const std::string& symbol :
       libraries.empty() ? toolchain::Symbols()
                         : symbols(tools, {"--dynamic", "--defined-only"}, libraries)) {
    if (std::regex_match(symbol, parts, public_name) &&
        !supplied.contains(parts.str(1) + parts.str(2)))
      lines.insert(fmt::format("void {0}{1}() {{ sim::exit_unsupported(\"{0}\"); }}\n",
                               parts.str(1), parts.str(2)));
  }
  const std::string source = fmt::format(
      "namespace sim {{ [[noreturn]] void exit_unsupported(const char*); }}\nextern \"C\" "
      "{{\n{}}}\n",
      fmt::join(lines, ""));
  const Path library = folder / "libnot_simulated.so";
  if (exists(library) && sys::read_file(folder / "not_simulated.cpp") == source) return library;
  remove(library);
  sys::write_file(folder / "not_simulated.cpp", source);
  sys::output_of({tools.cxx, "-shared", "-fPIC", "not_simulated.cpp", "-o", library}, folder);
  return library;
}

void make_libraries(const Toolchain& tools, const Path& folder) {
  const Path libraries = folder / "lib64";
  create_directories(libraries / "stubs");
  create_directories(libraries / "loaded");
  link_to("lib64", folder / "lib");
  const std::regex needs_gpu(
      R"(lib(cublas(Lt)?|cufftw?|cusparse|cusolver(Mg)?|cudnn|nccl|npp\w+|nvjpeg|cutensor|cuda|nvidia-ml)\.so(\.\d+)?)");
  const std::regex needs_none(R"(cmake|lib(cudadevrt|culibos|nvrtc|nvJitLink|nvtx|nvToolsExt).*)");
  std::map<std::string, std::string> replaced;  // by name
  std::smatch parts;
  for (const Path& real : {tools.cuda_libraries, tools.cuda_libraries / "stubs"}) {
    if (!is_directory(real)) continue;
    for (const auto& entry : std::filesystem::directory_iterator(real)) {
      const Path& file = entry.path();
      const std::string name = file.filename();
      if (std::regex_match(name, parts, needs_gpu) && exists(file))
        replaced.try_emplace(parts.str(1), file);
      if (std::regex_match(name, needs_none)) link_to(file, libraries / name);
    }
  }
  Command names{"cudart", "curand"};
  Command files;
  for (const auto& [name, file] : replaced) names.push_back(name), files.push_back(file);

  std::string inputs;
  for (const std::string& word : tools.program_libraries) {
    if (!word.starts_with('-')) inputs += '"' + word + "\" ";
    if (word.ends_with("/libsimulator.so"))
      link_to(word, libraries / "loaded/libcudart.so");  // for ctypes
  }
  const std::string script =
      fmt::format("/* The CUDA Workbook's simulator. */\nGROUP(AS_NEEDED({}\"{}\" -lstdc++))\n",
                  inputs, make_stand_ins(tools, libraries / "loaded", files).string());
  for (const std::string& name : names) {
    for (const Path& file :
         {libraries / ("lib" + name + ".so"), libraries / ("lib" + name + "_static.a"),
          libraries / "stubs" / ("lib" + name + ".so")}) {
      // A new time would make a project link all its programs again.
      if (!exists(file) || sys::read_file(file) != script) sys::write_file(file, script);
    }
  }
}

}  // namespace

// The folder is not the workbook's own, whose name may have characters that nvcc cannot take.
Toolkit Toolkit::prepare(const Catalog& catalog) {
  const std::string cache = value_of("XDG_CACHE_HOME");
  const Toolkit toolkit{
      (cache.empty() ? Path(value_of("HOME")) / ".cache" : Path(cache)) / "cuda-workbook" /
      fmt::format("toolkit-{:016x}", std::hash<std::string>()(catalog.tools.programs_tool.string() +
                                                              catalog.tools.nvcc.string()))};
  create_directories(toolkit.folder);
  const int lock = open(toolkit.folder.c_str(), O_RDONLY | O_CLOEXEC);
  flock(lock, LOCK_EX);
  const std::string state = fmt::format(
      "{} {} {}", last_write_time(catalog.tools.programs_tool).time_since_epoch().count(),
      catalog.tools.program_libraries, own_command(catalog, ""));
  const Path stamp = toolkit.folder / "made-from";
  if (!exists(stamp) || sys::read_file(stamp) != state) {
    make_programs(catalog, toolkit);
    make_libraries(catalog.tools, toolkit.folder);
    sys::write_file(stamp, state);
  }
  close(lock);
  return toolkit;
}

Command Toolkit::library_folders(const Toolchain& tools) const {
  return Command{folder / "lib64/loaded"} + folders_of_simulator(tools);
}

Command Toolkit::environment(const Toolchain& tools) const {
  const auto in_front = [](const char* variable, const Command& folders) {
    return fmt::format("{}={}", variable,
                       fmt::join(folders + sys::split(value_of(variable), ':'), ":"));
  };
  Command entries{in_front("PATH", {folder / "bin"}), in_front("LIBRARY_PATH", {folder / "lib64"}),
                  in_front("LD_LIBRARY_PATH", library_folders(tools)),
                  "CUDACXX=" + (folder / "bin/nvcc").string()};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT"})
    entries.push_back(fmt::format("{}={}", variable, folder.string()));
  return entries;
}

Command own_command(const Catalog& catalog, const std::string& name) {
  // An installed workbook's programs need those folders too.
  return catalog.environment() +
         Command{
             fmt::format("LD_LIBRARY_PATH={}", fmt::join(folders_of_simulator(catalog.tools), ":")),
             catalog.tools.programs_tool, name};
}

}  // namespace tool
