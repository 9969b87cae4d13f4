// The `workbook-class` program: ./workbook handout and ./workbook class.
#include <CLI/CLI.hpp>
#include <clocale>
#include <cstdint>

#include "common/course/classroom/class_command.hpp"
#include "common/course/classroom/handout/autograder.hpp"
#include "common/course/classroom/handout/handout.hpp"
#include "common/course/classroom/jobs/plan.hpp"
#include "common/course/judge/grader.hpp"
#include "common/support/console.hpp"

namespace {

using namespace classes;

CLI::Option* add_seed(CLI::App& command, ClassOptions& options) {
  return command
      .add_option("--seed", options.seed, "The seed of the test inputs; by default a new one")
      ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""));
}

void add_gradebook(CLI::App& command, SheetOptions& sheet) {
  CLI::Option* file = command
                          .add_option("--gradebook", sheet.file,
                                      "Canvas's export or Moodle's worksheet, to fill in")
                          ->check(CLI::ExistingFile);
  command.add_option("--column", sheet.column, "The name of its column for these grades")
      ->needs(file);
  command
      .add_option("--gradebook-encoding", sheet.encoding,
                  "Its encoding, if that is not UTF-8, such as cp1252")
      ->needs(file);
}

CLI::App* add_class(CLI::App& app, ClassOptions& options) {
  CLI::App* command = app.add_subcommand("class", "Grade a class's submissions");
  command->add_option(
      "submissions", options.submissions,
      "Canvas's, Moodle's or Gradescope's download, or a folder or archive for each student");
  command->add_option("what", options.what,
                      "Chapters, exercises, or an assignment of the course file; by default all");
  command->add_option("--out", options.out, "The folder for the grades; reuse it to resume");
  command
      ->add_option("--course", options.course,
                   "A course file, with assignments, late penalties, extensions and marks")
      ->check(CLI::ExistingFile);
  command->add_option("--jobs", options.jobs, "Students to grade at once")
      ->check(CLI::Range(1, 10'000));
  add_gradebook(*command, options.sheet);
  add_seed(*command, options);
  command->add_flag("--regrade", options.regrade, "Grade unchanged submissions again too");
  CLI::Option* slurm = command->add_flag("--slurm", options.slurm, "Grade as a Slurm job array");
  command
      ->add_option("--sbatch", options.sbatch_options,
                   "An option for sbatch, such as --sbatch=--gpus=1")
      ->allow_extra_args(false)
      ->needs(slurm);
  command->add_option("--time-limit", options.seconds_each, "Seconds allowed for each exercise")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000).description(""));
  command->add_option("--encoding", options.encoding,
                      "The encoding of the names in an old zip file, such as CP437 or GBK");
  command
      ->add_option("--show", options.sandbox.shown, "A folder that compilers need in the sandbox")
      ->allow_extra_args(false)
      ->check(CLI::ExistingPath);
  command->add_flag_callback(
      "--no-sandbox", [&] { options.sandbox.isolation = Isolation::none; },
      "Run students' code with your rights");
  return command;
}

int run(int argc, char** argv) {
  CLI::App app("An instructor's commands.", "./workbook");
  app.require_subcommand(1);
  ClassOptions options;
  const CLI::App* grade = add_class(app, options);

  CLI::App* handout = app.add_subcommand("handout", "Pack the students' copy of the workbook");
  handout->add_option("file", options.out, "The archive to write: .tar.gz or .zip")->required();
  handout->add_option("chapters", options.what, "Such as ch02 or 2; by default all");
  CLI::Option* gradescope =
      handout->add_flag("--gradescope")->description("Write a Gradescope autograder instead");
  add_seed(*handout, options)->needs(gradescope);
  int minutes = 10;
  handout->add_option("--minutes", minutes, "The autograder's timeout, as set in Gradescope")
      ->capture_default_str()
      ->check(CLI::Range(1, 40))
      ->needs(gradescope);

  Path assignment;
  CLI::App* autograde = app.add_subcommand("autograde", "What that autograder runs")->group("");
  autograde->add_option("assignment", assignment)->required();
  autograde->add_option("submission", options.submissions)
      ->required()
      ->check(CLI::ExistingDirectory);
  autograde->add_option("results", options.out)->required();

  std::size_t index = 0;
  CLI::App* task = app.add_subcommand("task", "One task of a class's job array")->group("");
  task->add_option("folder", options.out)->required();
  task->add_option("index", index)->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : sys::wrong_command_or_faulty_machine;
  }
  const auto catalog = tool::Catalog::of_this_program();
  if (grade->parsed()) return class_command(catalog, options);
  if (autograde->parsed())
    return run_autograder(catalog, Assignment::load(assignment), options.submissions, options.out);
  if (gradescope->count() > 0) {
    const Assignment chosen{options.what, options.seed.value_or(tool::fresh_seed()), 60 * minutes};
    check_autograder_request(catalog, options.out);
    build_for_class(catalog.select(options.what));
    require_enough_time(catalog, chosen);
    return pack_autograder(catalog, options.out, chosen);
  }
  if (handout->parsed()) return handout_command(catalog, options.out, options.what);
  return task_command(catalog, {options.out}, index);
}

}  // namespace

int main(int argc, char** argv) {
  std::setlocale(LC_CTYPE, "C.UTF-8");  // libarchive gives names in the locale's encoding
  return sys::exit_status_of([&] { return run(argc, argv); },
                             "Stopped. Run the same command again to continue.\n");
}
