#include "common/cli/exec/nvcc_line.hpp"

#include <algorithm>
#include <regex>

#include "common/cli/programs/running.hpp"
#include "common/simulator/include/device_spec.hpp"

namespace tool {
namespace {

enum class Role {
  passed_on,
  dropped,
  output,
  output_folder,
  architecture,
  language,
  relocatable,
  debug,
  dependencies,
  compile,
  compile_relocatable,
  link_step,
  other_job
};

struct NvccOption {
  const char* names;  // a pattern, without the dashes
  bool has_value;
  Role role;
};

// An option that is not here is passed on, and is taken to have no separate value.
constexpr NvccOption nvcc_options[]{
    {"o|output-file", true, Role::output},
    {"odir|output-directory", true, Role::output_folder},
    {"arch|gpu-architecture|gencode|generate-code", true, Role::architecture},
    // These would compress the PTX, or replace it.
    {"code|gpu-code|Xfatbin|compress-mode", true, Role::dropped},
    {"dlto|dlink-time-opt|lto|gen-opt-lto|lineinfo|generate-line-info", false, Role::dropped},
    {"x", true, Role::language},
    {"rdc|relocatable-device-code", true, Role::relocatable},
    {"G|device-debug", false, Role::debug},
    {"MF|MT|dependency-output|dependency-target-name|keep-dir", true, Role::dependencies},
    {"MM?D|MP|generate-(nonsystem-)?dependencies-with-compile|generate-dependency-targets|keep|"
     "save-temps",
     false, Role::dependencies},
    {"c|compile|dw|device-w", false, Role::compile},
    {"dc|device-c", false, Role::compile_relocatable},
    {"dlink|device-link|lib|run|shared|link", false, Role::link_step},
    {"E|preprocess|MM?|generate-(nonsystem-)?dependencies|cuda|cubin|fatbin|ptx|optix-ir|ltoir|V|"
     "version|h|help|dryrun|"
     "list-gpu-(code|arch)|(code|arch)-ls|clean|clean-targets",
     false, Role::other_job},
    {"[DUILlOtem]|include|isystem|ccbin|arbin|ldir|std|optf|cudart|cudadevrt|dopt|time|entries|"
     "machine|threads|optimize|"
     "X(compiler|linker|archive|ptxas|nvlink|cudafe|cicc)|(compiler|linker|archive|ptxas|nvlink)-"
     "options|options-file|"
     "pre-include|library|(un)?define-macro|include-path|system-include|library-path|compiler-"
     "bindir|target-dir(ectory)?|"
     "Werror|diag-(error|suppress|warn)|default-stream|maxrregcount|ftz|prec-div|prec-sqrt|fmad|"
     "run-args|split-compile|"
     "ftemplate-(depth|backtrace-limit)|static-global-template-stub|device-entity-has-hidden-"
     "visibility",
     true, Role::passed_on}};

NvccOption option_called(const std::string& name) {
  static const std::vector<std::regex> patterns = [] {
    std::vector<std::regex> all;
    for (const NvccOption& option : nvcc_options)
      all.emplace_back(std::string("--?(") + option.names + ")");
    return all;
  }();
  const auto found = std::ranges::find_if(
      patterns, [&](const std::regex& pattern) { return std::regex_match(name, pattern); });
  return found == patterns.end() ? NvccOption{"", false, Role::passed_on}
                                 : nvcc_options[found - patterns.begin()];
}

// Of the cards that a project names, the simulator's usual one, or else the first that it has.
// Failing that, an older card is replaced, and a newer one is kept, since the code may need it.
void add_architecture(std::string& chosen, const std::string& value) {
  std::smatch found;
  if (!std::regex_search(value, found, std::regex(R"((?:sm|compute|lto)_(\d{2,3})[af]?)"))) return;
  const auto rank = [](int number) {
    return number == 80 ? 2 : sim::hardware::has_card_of(number) ? 1 : 0;
  };
  const int number = std::stoi(found.str(1));
  if (number >= 75 && (chosen.empty() || rank(number) > rank(std::stoi(chosen))))
    chosen = found.str().substr(found.str().find('_') + 1);
}

}  // namespace

NvccLine::NvccLine(const Command& words) {
  Command files;
  bool is_all_cuda = false;
  bool is_other_job = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with('-')) {
      files.push_back(words[i]);
      continue;
    }
    const std::size_t equals = words[i].find('=');
    const NvccOption option = option_called(words[i].substr(0, std::min<std::size_t>(equals, 100)));
    Command whole{words[i]};
    if (option.has_value && equals == std::string::npos && i + 1 < words.size())
      whole.push_back(words[++i]);
    const std::string value = whole.size() > 1 ? whole[1] : whole[0].substr(equals + 1);
    const Role role = option.role;
    if (role == Role::output) output = value;
    if (role == Role::output_folder) output_folder = value;
    if (role == Role::architecture) add_architecture(architecture, value);
    if (role == Role::language) is_all_cuda = value == "cu", for_sources = whole;
    if (role == Role::relocatable) is_relocatable = value == "true";
    if (role == Role::compile || role == Role::compile_relocatable) job = Job::compile;
    is_relocatable = is_relocatable || role == Role::compile_relocatable;
    is_debug = is_debug || role == Role::debug;
    is_other_job = is_other_job || role == Role::other_job;
    if (role == Role::passed_on) options = options + whole;
    if (role == Role::dependencies) for_objects = for_objects + whole;
    if (role == Role::link_step) for_the_rest = for_the_rest + whole;
  }
  for (const std::string& file : files) {
    const bool is_cuda = file.ends_with(".cu") || (is_all_cuda && is_compilable(file));
    (is_cuda ? sources : for_the_rest).push_back(file);
  }
  if (is_other_job) job = Job::other;
}

}  // namespace tool
