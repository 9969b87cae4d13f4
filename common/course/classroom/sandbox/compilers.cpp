#include "common/course/classroom/sandbox/compilers.hpp"

#include <regex>

namespace classes {
namespace {

// What the pattern's group matches, in every line. Each match may be a list with colons.
Command matches_in(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  Command found;
  for (const std::string& line : sys::lines_of(text)) {
    for (std::sregex_iterator at(line.begin(), line.end(), expression), end; at != end; ++at)
      found = found + sys::split(at->str(1), ':');
  }
  return found;
}

struct Needs {
  Command programs;
  Command folders;
};

Needs needs_of_gcc(const Path& cxx) {
  const std::string log = sys::run({cxx, "-v", "-E", "-x", "c++", "/dev/null"}).output;
  Needs needs{Command{cxx} + matches_in(log, "^COLLECT_GCC=(/.*)"),
              matches_in(log, R"(^ (/[^ ]+(?: [^ -][^ ]*)*)$)") +
                  matches_in(sys::run({cxx, "-print-search-dirs"}).output, R"(^\w+: =?(.*))")};
  for (const std::string name : {"cc1plus", "collect2", "as", "ld"}) {
    const Path program = sys::trimmed(sys::run({cxx, "-print-prog-name=" + name}).output);
    needs.programs.push_back(program.is_absolute() ? program : sys::find_program(program));
  }
  return needs;
}

Needs needs_of_nvcc(const tool::Toolchain& tools) {
  const std::string log =
      sys::run({tools.nvcc, "--dryrun", "-ccbin", tools.cxx, "-c", "any.cu"}).output;
  Needs needs{{tools.nvcc}, matches_in(log, R"re("(?:-I|-L|-isystem" ")(/[^"]*)")re")};
  for (const Path folder : matches_in(log, R"(^#\$ (?:CICC_PATH|NVVMIR_LIBRARY_DIR)=(.*))")) {
    needs.folders.push_back(folder);
    needs.programs.push_back(folder / "cicc");
  }
  for (const Path folder : matches_in(log, R"(^#\$ (?:_HERE_|_THERE_|PATH)=(.*))")) {
    for (const char* name : {"nvcc", "nvcc.profile", "cudafe++", "cicc", "ptxas", "fatbinary"})
      needs.programs.push_back(folder / name);
  }
  return needs;
}

}  // namespace

std::vector<Path> compiler_paths(const tool::Toolchain& tools) {
  const Needs gcc = needs_of_gcc(tools.cxx);
  const Needs nvcc = needs_of_nvcc(tools);
  Command programs =
      gcc.programs + nvcc.programs + Command{tools.nm, tools.objdump, tools.addr2line};
  std::erase_if(programs, [](const Path& program) { return !is_regular_file(program); });
  const Command libraries =
      matches_in(sys::run(Command{"ldd"} + programs).output, R"(^\t(?:\S+ => )?(/.*) \(0x)");
  const Command all = programs + libraries + gcc.folders + nvcc.folders;
  return {all.begin(), all.end()};
}

}  // namespace classes
