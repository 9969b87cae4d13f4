// Builds the student's gpt2_step into a program, and runs the script that gives it tokens.
#include <fmt/format.h>

#include <cstdlib>

#include "common/cli/programs/running.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/grader.hpp"

namespace tool {
namespace {

// The launcher and the installed package each name one that has the libraries.
std::string python() {
  const char* named = std::getenv("WORKBOOK_PYTHON");
  return named != nullptr ? named : "python3";
}

// As in a grade, an answer may include "exercises/chNN/NAME.cu", whatever its folder is called.
Path folder_above_exercises(const Catalog& catalog, const Path& answers) {
  Path above = catalog.cache / "answers" / std::to_string(hash_value(answers));
  create_directories(above);
  if (!is_symlink(above / "exercises")) create_directory_symlink(answers, above / "exercises");
  return above;
}

}  // namespace

int generate_command(const Catalog& catalog, const GenerateOptions& options) {
  const Exercise exercise = catalog.select_one("gpt2_step");
  const Path answers =
      canonical(options.from.empty() ? catalog.student_folder() : Path(options.from));
  if (!is_started(catalog, exercise, answers)) {
    throw std::runtime_error(
        fmt::format("generate runs {}, which you have not started. Read chapter {}.",
                    display_path(answers / exercise.file()), chapter_number(exercise.chapter)));
  }
  const Path scripts = catalog.chapter_folder(exercise) / "generate";
  const Machine machine = options.on_simulator ? Machine() : examine_machine(catalog.tools);
  Command script{python(),
                 "-B",
                 scripts / "generate.py",
                 "--prompt=" + options.prompt,
                 "--on=the " + (machine.gpu_works ? machine.gpu_name : "simulator"),
                 fmt::format("--tokens={}", options.tokens),
                 fmt::format("--temperature={}", options.temperature),
                 fmt::format("--seed={}", options.seed.value_or(fresh_seed()))};
  if (!options.model.empty()) script.push_back("--model=" + options.model);
  return run_program(catalog, {.what = {answers / exercise.file(), scripts / "steps.cu"},
                               .include_folders = {folder_above_exercises(catalog, answers)},
                               .seed = 1,
                               .gpu = machine.gpu_works,
                               .no_checks = true,
                               .started_by = script});
}

}  // namespace tool
