#include "common/cli/exec/nvcc_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "common/cli/programs/running.hpp"
#include "common/simulator/include/device_spec.hpp"

namespace tool {
namespace {

enum class Role {
  passed_on,
  dropped,
  file_of_options,
  compiler,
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
    {"optf|options-file", true, Role::file_of_options},
    {"ccbin|compiler-bindir", true, Role::compiler},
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
    {"[DUILlOtem]|include|isystem|arbin|ldir|std|cudart|cudadevrt|dopt|time|entries|machine|"
     "threads|optimize|X(compiler|linker|archive|ptxas|nvlink|cudafe|cicc)|"
     "(compiler|linker|archive|ptxas|nvlink)-options|pre-include|library|(un)?define-macro|"
     "include-path|system-include|library-path|target-dir(ectory)?|Werror|"
     "diag-(error|suppress|warn)|default-stream|maxrregcount|ftz|prec-div|prec-sqrt|fmad|run-args|"
     "split-compile|ftemplate-(depth|backtrace-limit)|static-global-template-stub|"
     "device-entity-has-hidden-visibility",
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
void add_architecture(std::string& chosen, const std::string& value) {
  std::smatch found;
  if (!std::regex_search(value, found, std::regex(R"((?:sm|compute|lto)_(\d{2,3})[af]?)"))) return;
  const auto rank = [](int number) {
    return number == 80 ? 2 : sim::hardware::has_card_of(number) ? 1 : 0;
  };
  const int number = std::stoi(found.str(1));
  if (chosen.empty() || rank(number) > rank(std::stoi(chosen)))
    chosen = found.str().substr(found.str().find('_') + 1);
}

}  // namespace

NvccLine::NvccLine(const Command& words, const Path& scratch) : scratch_(scratch) {
  options = read(words, words);
  for (const std::string& file : files_) {
    const bool is_cuda = file.ends_with(".cu") || (is_all_cuda_ && is_compilable(file));
    (is_cuda ? sources : for_the_rest).push_back(file);
  }
  if (is_other_job_) job = Job::other;
}

Command NvccLine::read(const Command& words, const Command& spellings) {
  Command passed_on;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with('-')) {
      files_.push_back(words[i]);
      continue;
    }
    const std::size_t equals = words[i].find('=');
    const NvccOption option = option_called(words[i].substr(0, std::min<std::size_t>(equals, 100)));
    Command whole{words[i]};
    Command spelled{spellings[i]};
    if (option.has_value && equals == std::string::npos && i + 1 < words.size()) {
      whole.push_back(words[++i]);
      spelled.push_back(spellings[i]);
    }
    const std::string value = whole.size() > 1 ? whole[1] : whole[0].substr(equals + 1);
    const Role role = option.role;
    if (role == Role::output) output = value;
    if (role == Role::output_folder) output_folder = value;
    if (role == Role::compiler) compiler = value;
    if (role == Role::architecture) add_architecture(architecture, value);
    if (role == Role::language) is_all_cuda_ = value == "cu", for_sources = whole;
    if (role == Role::relocatable) is_relocatable = value == "true";
    if (role == Role::compile || role == Role::compile_relocatable) job = Job::compile;
    is_relocatable = is_relocatable || role == Role::compile_relocatable;
    is_debug = is_debug || role == Role::debug;
    is_other_job_ = is_other_job_ || role == Role::other_job;
    if (role == Role::passed_on) passed_on = passed_on + spelled;
    if (role == Role::dependencies) for_objects = for_objects + whole;
    if (role == Role::link_step) for_the_rest = for_the_rest + whole;
    if (role != Role::file_of_options) continue;
    for (const std::string& file : sys::split(value, ','))
      passed_on = passed_on + Command{"-optf", read_file_of_options(file)};
  }
  return passed_on;
}

// nvcc has its own rules for quotes in such a file, so what is passed on keeps its spelling.
Path NvccLine::read_file_of_options(const Path& file) {
  constexpr int most_files = 100;
  if (++files_of_options_ > most_files)
    throw std::runtime_error("the file of options " + file.string() + " includes itself");
  const Path copy = scratch_ / fmt::format("{}.rsp", files_of_options_);
  static const std::regex word(R"((?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*'|\S)+)");
  static const std::regex quoting(R"(\\(.)|["'])");
  const std::string text = sys::read_file(file);
  const Command spellings(std::sregex_token_iterator(text.begin(), text.end(), word), {});
  Command words;
  for (const std::string& spelling : spellings)
    words.push_back(std::regex_replace(spelling, quoting, "$1"));
  sys::write_file(copy, fmt::format("{}\n", fmt::join(read(words, spellings), " ")));
  return copy;
}

}  // namespace tool
