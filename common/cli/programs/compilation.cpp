#include "common/cli/programs/compilation.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "common/course/judge/answer.hpp"
#include "common/course/judge/characters.hpp"
#include "common/support/parallel.hpp"

namespace tool {
namespace {

using toolchain::Trouble;

constexpr sys::Limits compiler_limits{.time = std::chrono::seconds(1200),
                                      .memory_bytes = sys::unlimited};

class Compiler {
 public:
  Compiler(const Catalog& catalog, const Program& program, const BuildFolder& folder)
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

  // Each group of files is compiled as one.
  Compiled compile(const std::string& prefix, const std::vector<std::vector<Path>>& groups) {
    std::vector<Step> steps;
    for (const std::vector<Path>& group : groups) {
      const std::string source =
          fmt::format("{}{}{}", prefix, steps.size(), group[0].extension().string());
      std::string text;
      for (const Path& file : group) text += "#include \"" + file.string() + "\"\n";
      folder_.write(source, text);
      steps.push_back({source, source + ".o", object_options()});
      if (source.ends_with(".cu") && !is_for_gpu())
        steps.push_back({source, source + ".ptx", {"-ptx", "-G"}});
    }
    sys::in_parallel(steps.size(), sys::core_count(),
                     [&](std::size_t i, std::size_t) { make(steps[i]); });

    Compiled compiled;
    needs_one_group = false;
    for (const Step& step : steps) {
      needs_one_group = needs_one_group || shows(step.outcome, Trouble::symbol_of_other_file);
      if (step.product.ends_with(".o")) compiled.objects.push_back(step.product);
      if (step.product.ends_with(".ptx") && step.outcome.succeeded())
        compiled.debug_ptx.push_back(folder_ / step.product);
      if (step.product.ends_with(".o") && !step.outcome.succeeded() && compiled.errors.empty())
        compiled.errors = errors_of(step);
    }
    return compiled;
  }

  bool needs_one_group = false;

 private:
  struct Step {
    std::string source;
    std::string product;
    Command options;
    toolchain::Compiled outcome = {};
  };

  static std::string link_name(std::size_t number) { return fmt::format("include{}", number); }
  bool is_for_gpu() const { return !program_.gpu_architecture.empty(); }

  Command object_options() const {
    if (is_for_gpu())
      return program_.for_debugger ? Command{"-c", "-g", "-G"} : Command{"-c", "-O2", "-lineinfo"};
    // Unlike an answer, a program is not to fail for trusting that a host variable starts at zero.
    return catalog_.tools.simulator_flags +
           Command{"-c", "-Xcompiler=-ftrivial-auto-var-init=zero",
                   program_.for_debugger ? "-Xcompiler=-g2"
                                         : "-Xcompiler=-O1,-fno-optimize-sibling-calls"};
  }

  toolchain::Target target_of(const Step& step) const {
    Command options{"-o", step.product, "--extended-lambda",
                    "-Xcompiler=-fopenmp,-imacros,definitions.h"};
    for (std::size_t i = 0; i < include_folders_.size(); ++i)
      options.push_back("-I" + link_name(i));
    return {folder_.path(),
            step.source,
            is_for_gpu() ? program_.gpu_architecture : catalog_.tools.simulated_architecture,
            options + step.options,
            step.source.ends_with(".c") ? "" : "c++20",
            compiler_limits};
  }

  void make(Step& step) const {
    folder_.update(step.product, [&] {
      toolchain::Target target = target_of(step);
      step.outcome = toolchain::compile(catalog_.tools, target);
      // nvcc's own default is C++17, and some programs are valid only in that.
      if (!step.outcome.succeeded() && !target.standard.empty() &&
          !shows(step.outcome, Trouble::punctuation)) {
        target.standard = "c++17";
        if (const auto older = toolchain::compile(catalog_.tools, target); older.succeeded())
          step.outcome = older;
      }
      if (!step.outcome.succeeded() || shows(step.outcome, Trouble::symbol_of_other_file))
        return std::vector<Path>();
      std::vector<Path> inputs = step.outcome.inputs;
      inputs.insert(inputs.end(), {catalog_.tools.nvcc, catalog_.build / "workbook"});
      return inputs;
    });
  }

  std::string stray_character_in(const sys::Outcome& nvcc) const {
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

  // Throws unless the fault is the code's.
  std::string errors_of(const Step& step) const {
    if (std::string stray = stray_character_in(step.outcome); !stray.empty()) return stray;
    std::string output = step.outcome.output;
    for (std::size_t i = include_folders_.size(); i-- > 0;)
      boost::replace_all(output, link_name(i) + '/', (include_folders_[i] / "").string());
    boost::replace_all(output, (std::filesystem::current_path() / "").string(), "");
    if (const std::string header = missing_library_header(step.outcome); !header.empty()) {
      throw std::runtime_error(fmt::format(
          "the program needs <{}>, which is not installed, or is in a folder that -I must name",
          header));
    }
    if (shows(step.outcome, Trouble::launch_in_kernel))
      throw std::runtime_error("the workbook cannot build kernels that launch kernels");
    if (!is_for_gpu() &&
        builds_for_newer_card(catalog_.tools, target_of({step.source, "newer.o", {"-c"}}),
                              step.outcome)) {
      throw std::runtime_error(
          fmt::format("the program needs a newer card than the simulator's sm_{} ({})",
                      catalog_.tools.simulated_architecture, first_error(step.outcome).text));
    }
    return toolchain::errors_in({step.outcome.ending, step.outcome.code, output}, compiler_limits);
  }

  const Catalog& catalog_;
  const Program& program_;
  const BuildFolder& folder_;
  std::vector<Path> include_folders_;
};

}  // namespace

Compiled compile(const Catalog& catalog, const Program& program, const BuildFolder& folder) {
  std::vector<std::vector<Path>> apart;
  std::vector<std::vector<Path>> together(1);
  for (const Path& file : program.files) {
    apart.push_back({file});
    file.extension() == ".cu" ? together[0].push_back(file) : together.push_back({file});
  }
  Compiler compiler(catalog, program, folder);
  if (!exists(folder / "together0.cu")) {
    Compiled compiled = compiler.compile("file", apart);
    if (!compiler.needs_one_group || together[0].size() < 2) return compiled;
  }
  return compiler.compile("together", together);
}

}  // namespace tool
