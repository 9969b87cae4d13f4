// workbook-worker FOLDER SEED serial|parallel FILE EXERCISE...
//
// What runs on a student's answers inside a sandbox. It grades them as `workbook grade` does, and
// also finds out what a class may need to know of a failure: whether only a hidden test shows it,
// and whether the answer is right in ordinary cases. So marks can change with no new grading.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/course/classroom/jobs/hidden.hpp"
#include "common/course/classroom/jobs/mark.hpp"
#include "common/course/judge/build.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/test_run.hpp"
#include "common/support/console.hpp"
#include "common/support/parallel.hpp"

namespace {

using namespace tool;

bool fails_a_test(const Result& result) {
  return result.status != Status::passed && result.status_of(kind::build) == Status::passed;
}

struct Worker {
  Result on_ordinary_cases(const Answer& answer, const Build& build) const {
    Result result{answer.exercise().name, answer.exercise().chapter};
    if (build.simulator_program.empty()) return result;
    result.checks = run_tests({.on = "simulator",
                               .program = build.simulator_program,
                               .stages = {"[ordinary]", "[technique]"},
                               .kinds = {kind::answers, kind::hazards, kind::technique},
                               .seed = grading.seed,
                               .simulator = build.card},
                              answer);
    return result;
  }

  classes::Mark examine(Exercise exercise) const {
    exercise.judges.is_for_class = true;
    classes::Mark mark;
    const auto follow_up = [&](const Result& result, const Answer& answer, const Build& build) {
      // To hand the work to a library is no slip at an edge.
      const bool is_own =
          std::ranges::count(result.checks, topic::vendor_library, &Check::topic) == 0;
      if (fails_a_test(result) && result.status_of(kind::answers) == Status::failed && is_own)
        mark.ordinary = on_ordinary_cases(answer, build);
    };
    mark.result = grade(catalog, machine, exercise, grading, follow_up);
    // This has a build of its own, in which the hidden tests have left no trace.
    if (fails_a_test(*mark.result) && classes::has_hidden_tests(exercise))
      mark.as_students_see = grade(catalog, machine, classes::without_hidden(exercise), grading);
    return mark;
  }

  Grading grading;
  Catalog catalog = Catalog::load(std::filesystem::canonical("/proc/self/exe").parent_path());
  Machine machine = examine_machine(catalog.tools);
};

int run(const Command& arguments) {
  if (arguments.size() < 5) throw std::runtime_error("this program is started by ./workbook class");
  if (arguments[2] == "serial") sys::run_one_at_a_time();
  const Worker worker{{arguments[0], std::stoull(arguments[1])}};
  const Command names(arguments.begin() + 4, arguments.end());
  std::vector<classes::Mark> marks(names.size());
  sys::in_parallel(names.size(), std::min(sys::core_count(), most_graded_at_once),
                   [&](std::size_t i, std::size_t) {
                     marks[i] = worker.examine(worker.catalog.select_one(names[i]));
                   });
  sys::write_file(arguments[3], json_text({{"gpu", worker.machine.gpu_works}, {"marks", marks}}));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  return sys::exit_status_of([&] { return run(Command(argv + 1, argv + argc)); }, "");
}
