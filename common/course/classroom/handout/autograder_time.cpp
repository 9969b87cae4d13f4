#include <fmt/format.h>
#include <sys/resource.h>

#include <cmath>

#include "common/course/classroom/handout/autograder.hpp"
#include "common/course/classroom/jobs/hidden.hpp"
#include "common/course/judge/grader.hpp"
#include "common/support/console.hpp"

namespace classes {
namespace {

constexpr double cores = 0.5;  // Gradescope's default

// A student's right answer may take this many times as long as the reference solution.
constexpr double slower_answer = 1.5;

double processor_seconds() {
  double seconds = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime})
      seconds += time.tv_sec + time.tv_usec / 1e6;
  }
  return seconds;
}

double seconds_on_gradescope(const tool::Catalog& catalog, const tool::Exercise& exercise,
                             std::uint64_t seed) {
  tool::Machine machine;
  machine.problem = "Gradescope has no GPU";
  const double before = processor_seconds();
  const tool::Result result =
      tool::grade(catalog, machine, exercise, {catalog.root / "solutions", seed});
  if (result.status != tool::Status::passed)
    throw std::runtime_error("a reference solution does not pass:\n" + result.explanation);
  return (processor_seconds() - before) / cores;
}

}  // namespace

void require_enough_time(const tool::Catalog& catalog, const Assignment& assignment) {
  const std::vector<tool::Exercise> exercises = catalog.select(assignment.what);
  double all_wrong = 0;
  double slowest = 0;
  for (const tool::Exercise& exercise : exercises) {
    sys::show_progress("Timing the grading of " + exercise.name + "...");
    const double seconds = seconds_on_gradescope(catalog, exercise, assignment.seed);
    // A wrong answer is followed by its ordinary cases, the reference solution, and the public
    // tests alone if there are hidden ones.
    all_wrong += seconds * (has_hidden_tests(exercise) ? 4 : 3);
    slowest = std::max(slowest, seconds);
  }
  sys::show_progress("");
  const double needed =
      std::max(all_wrong, slowest * slower_answer * parts_of_time(exercises.size())) / usable_share;
  if (needed <= assignment.seconds) return;
  throw std::runtime_error(fmt::format(
      "grading one submission could take {:.1f} minutes on Gradescope's half a core, and the "
      "timeout is {}. No autograder was written. Name fewer exercises, or set a longer timeout in "
      "Gradescope and give it here with --minutes",
      std::ceil(needed / 6) / 10, assignment.seconds / 60));
}

}  // namespace classes
