#include "common/cli/programs/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "common/cli/programs/objects.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/characters.hpp"
#include "common/course/judge/newer_code.hpp"
#include "common/support/parallel.hpp"

namespace tool {
namespace {

using toolchain::Trouble;

constexpr sys::Limits compiler_limits{.time = std::chrono::seconds(1200),
                                      .memory_bytes = sys::unlimited};

std::string link_name(std::size_t number) { return fmt::format("include{}", number); }

std::string with_relative_paths(const std::string& text) {
  return boost::replace_all_copy(text, (std::filesystem::current_path() / "").string(), "");
}

}  // namespace

Compiler::Compiler(const Catalog& catalog, const Program& program, const BuildFolder& folder)
    : catalog_(catalog),
      program_(program),
      folder_(folder),
      include_folders_(program.include_folders) {
  std::string definitions;
  for (const std::string& definition : program.definitions) {
    const bool has_value = definition.find('=') != std::string::npos;
    definitions +=
        "#define " +
        (has_value ? boost::replace_first_copy(definition, "=", " ") : definition + " 1") + '\n';
  }
  folder.write("definitions.h", definitions);
  // Older programs include NVTX's headers by their bare names.
  include_folders_.insert(include_folders_.end(),
                          {catalog.root, catalog.tools.cuda_include / "nvtx3"});
  for (std::size_t i = 0; i < include_folders_.size(); ++i) {
    if (!is_symlink(folder / link_name(i)))
      create_directory_symlink(include_folders_[i], folder / link_name(i));
  }
}

void Compiler::compile(const std::string& architecture, bool is_relocatable) {
  architecture_ = architecture;
  is_relocatable_ = is_relocatable;
  steps_.clear();
  for (const Path& file : program_.files) {
    const std::string source = fmt::format("{}{}{}", is_relocatable ? "relocatable" : "file",
                                           steps_.size(), file.extension().string());
    folder_.write(source, "#include \"" + file.string() + "\"\n");
    const std::string stem = fmt::format("{}.sm_{}", source, architecture);
    steps_.push_back({source, stem + ".o", object_options()});
    if (source.ends_with(".cu") && !program_.for_gpu && program_.needs_debug_ptx)
      steps_.push_back({source, stem + ".ptx", {"-ptx", "-G"}});
  }
  sys::in_parallel(steps_.size(), sys::core_count(),
                   [&](std::size_t i, std::size_t) { make(steps_[i]); });
}

bool Compiler::has_failed() const { return std::ranges::any_of(steps_, &Step::has_failed); }

Compiled Compiler::products() const {
  Compiled compiled{architecture_};
  for (const Step& step : steps_) {
    if (step.product.ends_with(".ptx")) {
      if (step.outcome.succeeded())
        compiled.debug_ptx[compiled.objects.back()] = folder_ / step.product;
      continue;
    }
    compiled.objects.push_back(step.product);
    const std::string note =
        with_relative_paths(sys::read_file(folder_ / (step.product + ".note")));
    if (!note.empty() && std::ranges::count(compiled.notes, note) == 0)
      compiled.notes.push_back(note);
  }
  return compiled;
}

bool Compiler::shows(Trouble trouble) const {
  return std::ranges::any_of(steps_, [&](const Step& step) {
    return step.source.ends_with(".cu") && toolchain::shows(step.outcome, trouble);
  });
}

std::string Compiler::errors() const {
  const sys::Outcome& nvcc = failure();
  if (std::string stray = stray_character_in(nvcc); !stray.empty()) return stray;
  if (const std::string header = toolchain::missing_library_header(nvcc); !header.empty()) {
    throw std::runtime_error(fmt::format(
        "the program needs <{}>, which is not installed, or is in a folder that -I must name",
        header));
  }
  std::string output = nvcc.output;
  for (std::size_t i = include_folders_.size(); i-- > 0;)
    boost::replace_all(output, link_name(i) + '/', (include_folders_[i] / "").string());
  for (const Step& step : steps_)
    boost::replace_all(output, " in the compilation of \"" + step.source + '"', "");
  return toolchain::errors_in({nvcc.ending, nvcc.code, with_relative_paths(output)},
                              compiler_limits);
}

std::string Compiler::newer_architecture() const {
  return newer_architecture_for(
      catalog_.tools, target_of(failed_step().source, {"-c", "-o", "newer.o"}), failure());
}

const Compiler::Step& Compiler::failed_step() const {
  return *std::ranges::find_if(steps_, &Step::has_failed);
}

Command Compiler::object_options() const {
  const std::string& level = program_.nvcc.optimisation;
  if (program_.for_gpu) {
    return program_.for_debugger ? Command{"-c", "-g", "-G"}
                                 : Command{"-c", "-O" + (level.empty() ? "2" : level), "-lineinfo"};
  }
  return flags_for_simulator(catalog_.tools) +
         Command{"-c", program_.for_debugger ? "-Xcompiler=-g2" : "-Xcompiler=-O1"};
}

toolchain::Target Compiler::target_of(const std::string& source, const Command& options) const {
  // The user's flags come first, so that ours overrule them.
  Command all = program_.nvcc.others +
                Command{"--extended-lambda", "-Xcompiler=-fopenmp,-imacros,definitions.h"};
  if (is_relocatable_) all.emplace_back("-rdc=true");
  for (std::size_t i = 0; i < include_folders_.size(); ++i) all.push_back("-I" + link_name(i));
  const std::string standard = program_.nvcc.standard.empty() ? "c++20" : program_.nvcc.standard;
  return {
      folder_.path(), source, architecture_, all + options, source.ends_with(".c") ? "" : standard,
      compiler_limits};
}

void Compiler::make(Step& step) const {
  folder_.update(step.product, [&] {
    toolchain::Target target = target_of(step.source, Command{"-o", step.product} + step.options);
    step.outcome = toolchain::compile(catalog_.tools, target);
    // nvcc's own default is C++17, and some programs are valid only in that.
    if (!step.outcome.succeeded() && !target.standard.empty() && program_.nvcc.standard.empty() &&
        !toolchain::shows(step.outcome, Trouble::punctuation)) {
      target.standard = "c++17";
      if (const auto older = toolchain::compile(catalog_.tools, target); older.succeeded())
        step.outcome = older;
    }
    if (step.product.ends_with(".o")) folder_.write(step.product + ".note", note_on(step));
    if (!step.outcome.succeeded() || toolchain::shows(step.outcome, Trouble::symbol_of_other_file))
      return std::vector<Path>();
    std::vector<Path> inputs = step.outcome.inputs;
    inputs.insert(inputs.end(), {catalog_.tools.nvcc, catalog_.tools.programs_tool});
    return inputs;
  });
}

// It is kept for runs from other folders, so its path is whole.
std::string Compiler::note_on(const Step& step) const {
  if (program_.for_gpu || !step.source.ends_with(".cu") || !step.outcome.succeeded()) return "";
  const Locator locator = [&](const Path& file, int line) {
    const Path whole = weakly_canonical(folder_ / file);
    return is_users(catalog_, whole) ? read_location(whole, line, whole) : std::nullopt;
  };
  const auto depends_on_card = [&](const Path& file) {
    return locator(file, 1) && mentions_architecture(folder_ / file);
  };
  return std::ranges::any_of(step.outcome.inputs, depends_on_card)
             ? note_on_newer_code(catalog_.tools, target_of(step.source, {}), locator)
             : "";
}

std::string Compiler::stray_character_in(const sys::Outcome& nvcc) const {
  const toolchain::Message error = toolchain::first_error(nvcc);
  std::vector<std::pair<Path, int>> suspects;
  suspects.reserve(program_.files.size() + 1);
  for (const Path& file : program_.files) suspects.emplace_back(file, 0);
  suspects.emplace_back(folder_ / error.file, error.line);
  for (const auto& [file, at] : suspects) {
    if (std::string stray = stray_character(file, display_path(file), at); !stray.empty())
      return stray;
  }
  return "";
}

}  // namespace tool
