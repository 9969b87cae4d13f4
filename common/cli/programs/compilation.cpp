#include "common/cli/programs/compilation.hpp"

#include <fmt/format.h>

#include "common/cli/programs/compiler.hpp"
#include "common/course/judge/newer_code.hpp"

namespace tool {
namespace {

// The simulator has no linker for device code, so files that share any are compiled as one. Some
// declarations are valid only with -rdc=true, even then. Returns the form that it ends with.
Compiler::Form compile_in_some_form(Compiler& compiler, const Program& program,
                                    const BuildFolder& folder, const std::string& architecture) {
  using toolchain::Trouble;
  Compiler::Form apart{"file", {}, program.for_gpu && program.nvcc.is_relocatable};
  Compiler::Form together{"together", {{}}};
  for (const Path& file : program.files) {
    apart.groups.push_back({file});
    file.extension() == ".cu" ? together.groups[0].push_back(file)
                              : together.groups.push_back({file});
  }
  Compiler::Form relocatable{"relocatable", together.groups, true};

  // A form that an earlier run has needed is tried first.
  const auto was_used = [&](const Compiler::Form& form) {
    return exists(folder / (form.name + "0.cu"));
  };
  Compiler::Form form = was_used(relocatable) ? relocatable : was_used(together) ? together : apart;
  compiler.compile(form, architecture);
  if (form.is_relocatable || together.groups[0].empty()) return form;
  if (form.name == apart.name && together.groups[0].size() > 1 &&
      compiler.shows(Trouble::symbol_of_other_file))
    compiler.compile(form = together, architecture);
  if (compiler.shows(Trouble::extern_variable)) compiler.compile(form = relocatable, architecture);
  return form;
}

}  // namespace

Compiled compile(const Catalog& catalog, const Program& program, const BuildFolder& folder) {
  const std::string& chosen = program.nvcc.architecture;
  const std::string architecture = chosen.empty() ? catalog.tools.simulated_architecture : chosen;
  Compiler compiler(catalog, program, folder);
  Compiler::Form form = compile_in_some_form(compiler, program, folder, architecture);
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
    form = compile_in_some_form(compiler, program, folder, newer);
    if (compiler.has_failed()) return {.architecture = newer, .errors = compiler.errors()};
  }
  Compiled compiled = compiler.products();
  if (!note.empty()) compiled.notes.push_back(note);
  if (program.for_gpu && form.is_relocatable) {
    const sys::Outcome linked = link_device_code(catalog.tools, folder.path(), architecture,
                                                 compiled.objects, "device_code.o");
    if (!linked.succeeded()) compiled.errors = toolchain::errors_in(linked);
    compiled.objects.emplace_back("device_code.o");
  }
  return compiled;
}

}  // namespace tool
