#include "common/course/classroom/class_command.hpp"

#include <set>

#include "common/course/classroom/class_run.hpp"
#include "common/course/classroom/course_file/term.hpp"
#include "common/course/classroom/handout/handout.hpp"
#include "common/course/judge/launcher.hpp"

namespace classes {

void build_for_class(const std::vector<tool::Exercise>& exercises) {
  std::set<std::string> targets{"classes"};
  for (const tool::Exercise& exercise : exercises) targets.insert(exercise.chapter);
  tool::build_targets({targets.begin(), targets.end()});
}

int class_command(const tool::Catalog& catalog, ClassOptions options) {
  require_solutions(catalog);
  if (options.slurm && sys::find_program("sbatch").empty())
    throw std::runtime_error("--slurm needs sbatch, which is not on PATH");
  if (options.course.empty() && !options.out.empty()) options.course = course_of(options.out);
  if (!options.course.empty()) return grade_course(catalog, options);
  if (options.submissions.empty() || options.out.empty()) {
    throw std::runtime_error(
        "class needs the submissions and --out, as in: ./workbook class submissions.zip --out "
        "grades. Or give it a course file, with --course");
  }
  ClassRun run(catalog, options);
  run.open();
  return run.finish().status;
}

}  // namespace classes
