#include "common/cli/programs/compilation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/cli/programs/compiler.hpp"
#include "common/course/judge/newer_code.hpp"

namespace tool {
namespace {

// A program is compiled with -rdc=true if it needs that, whether or not the user has said so.
void compile_somehow(Compiler& compiler, const Program& program, const BuildFolder& folder,
                     const std::string& architecture) {
  using toolchain::Trouble;
  const Path mark = "needs-rdc";  // from an earlier run
  compiler.compile(architecture, program.nvcc.is_relocatable || exists(folder / mark));
  const auto is_shown = [&](Trouble trouble) { return compiler.shows(trouble); };
  if (compiler.is_relocatable() ||
      std::ranges::none_of(std::array{Trouble::symbol_of_other_file, Trouble::extern_variable,
                                      Trouble::launch_in_kernel},
                           is_shown))
    return;
  compiler.compile(architecture, true);
  if (!compiler.has_failed()) folder.write(mark, "");
}

}  // namespace

Compiled compile(const Catalog& catalog, const Program& program, const BuildFolder& folder) {
  const std::string& chosen = program.nvcc.architecture;
  const std::string architecture = chosen.empty() ? catalog.tools.simulated_architecture : chosen;
  Compiler compiler(catalog, program, folder);
  compile_somehow(compiler, program, folder, architecture);
  std::string note;
  if (compiler.has_failed()) {
    const std::string errors = compiler.errors();
    const std::string newer = program.for_gpu ? "" : compiler.newer_architecture();
    if (newer.empty()) return {.architecture = architecture, .errors = errors};
    const std::string need = need_of_newer_card(architecture, newer, compiler.failure());
    if (!chosen.empty() || !is_simulated(newer))
      throw std::runtime_error("not checked: the program " + need);
    note = fmt::format("The program does not build for sm_{}, so it was run as with -arch=sm_{}.",
                       architecture, newer);
    compile_somehow(compiler, program, folder, newer);
    if (compiler.has_failed()) return {.architecture = newer, .errors = compiler.errors()};
  }
  Compiled compiled = compiler.products();
  if (!note.empty()) compiled.notes.push_back(note);
  compiled.is_relocatable = compiler.is_relocatable();
  return compiled;
}

}  // namespace tool
