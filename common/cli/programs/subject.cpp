#include "common/cli/programs/subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "common/cli/programs/running.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/explain.hpp"

namespace tool {

// A file that is not named like an exercise may get its main() from a header or a macro.
bool names_program(const Catalog& catalog, const Command& what) {
  const Path first = what[0];
  return std::ranges::any_of(what, defines_main) ||
         ((is_regular_file(first) || is_compilable(first)) &&
          std::ranges::count(catalog.exercises, first.stem().string(), &Exercise::name) == 0);
}

ChosenCase case_to_run(const Catalog& catalog, const RunOptions& options) {
  ChosenCase chosen{
      catalog.select_one(options.what[0]),
      options.from.empty() ? catalog.student_folder() : Path(options.from),
      Command(options.what.begin() + 1, options.what.end()) + options.arguments + options.settings};
  for (const std::string& setting : chosen.settings) {
    if (!std::regex_match(setting, std::regex(R"(\w+=\d{1,19})")))
      throw std::runtime_error("'" + setting + "' is not of the form name=number");
  }
  if (!options.include_folders.empty() || !options.definitions.empty())
    throw std::runtime_error("-I and -D are for a program, which is a file that defines main()");
  if (options.nvcc != NvccFlags{.architecture = options.gpu ? "" : options.nvcc.architecture})
    throw std::runtime_error("of nvcc's flags, an exercise takes only -arch, on the simulator");
  require_simulated_card(options.nvcc);
  if (!is_regular_file(chosen.folder / chosen.exercise.file()))
    throw std::runtime_error(display_path(chosen.folder / chosen.exercise.file()) + " is missing");
  return chosen;
}

int show_checks(const std::vector<Check>& checks, const Exercise& exercise) {
  sys::show_progress("");
  int status = 0;
  for (const Check& check : checks) {
    if (check.status == Status::not_checked) throw std::runtime_error(check.message);
    if (check.status != Status::failed) continue;
    fmt::print("{}\n{}", coloured(check.status, exercise.name + ": FAILED (" + check.kind + ")"),
               explain_failure(check));
    status = 1;
  }
  return status;
}

}  // namespace tool
