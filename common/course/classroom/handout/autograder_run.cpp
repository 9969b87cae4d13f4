#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/gradescope_results.hpp"
#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/handout/autograder.hpp"
#include "common/course/classroom/jobs/marker.hpp"
#include "common/tool/answer.hpp"

namespace classes {
namespace {

using Clock = std::chrono::steady_clock;

// An exercise may take this part of the time that is left, so that one that hangs costs no other.
constexpr std::size_t most_parts = 4;

class AutograderRun {
 public:
  AutograderRun(const tool::Catalog& catalog, const Assignment& assignment, const Path& submission,
                const Path& results)
      : catalog_(catalog),
        assignment_(assignment),
        results_(results),
        exercises_(catalog.select(assignment.what)),
        student_{.name = "", .id = "", .late = {}, .uploads = {{submission, ""}}, .key = "student"},
        intake_(take_answers(catalog, student_, answers())) {}

  int run() const {
    const std::vector<std::string> waiting = to_grade();
    Marks marks;
    for (const std::string& name : waiting) {
      marks[name] = {.fingerprint = intake_.fingerprint,
                     .fault = "the autograder was stopped before it had graded this"};
    }
    book_.save(student_.key, marks);
    report();

    Plan plan{assignment_.seed, 0, {.isolation = Isolation::other_user}};
    const Sandbox sandbox(catalog_, plan.sandbox, {});
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      plan.seconds_each = seconds_left() / std::min(waiting.size() - i, most_parts);
      if (plan.seconds_each == 0) break;
      mark_student(catalog_, book_, plan, sandbox,
                   {student_.key, intake_.fingerprint, {waiting[i]}});
      report();
    }

    const Row last = row();
    fmt::print("{}", feedback(catalog_, book_, last, assignment_.seed));  // for the instructor
    const auto has_passed = [](const Cell& cell) {
      return cell.result && cell.result->status == tool::Status::passed;
    };
    return std::ranges::all_of(last.cells, has_passed) ? 0 : 1;
  }

 private:
  Path answers() const { return book_.answers(student_.key); }
  Row row() const { return make_row(catalog_, book_, exercises_, student_, intake_); }

  std::vector<std::string> to_grade() const {
    std::vector<std::string> names;
    for (const tool::Exercise& exercise : exercises_) {
      if (!intake_.problems.contains(exercise.name) &&
          tool::is_started(catalog_, exercise, answers())) {
        names.push_back(exercise.name);
      }
    }
    return names;
  }

  // The last tenth is kept for the reference solution, and for Gradescope's own start and end.
  std::size_t seconds_left() const {
    const auto spent = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_);
    return std::max<long>(assignment_.seconds * 9 / 10 - spent.count(), 0);
  }

  void report() const {
    sys::write_file(results_,
                    tool::json_text(gradescope_results(catalog_, row().cells, intake_.notes,
                                                       answers(), assignment_.seed)));
  }

  Clock::time_point start_ = Clock::now();
  const tool::Catalog& catalog_;
  const Assignment& assignment_;
  const Path& results_;
  std::vector<tool::Exercise> exercises_;
  sys::ScratchFolder scratch_;
  Gradebook book_{scratch_.path()};
  Student student_;
  Intake intake_;
};

}  // namespace

int run_autograder(const tool::Catalog& catalog, const Assignment& assignment,
                   const Path& submission, const Path& results) {
  alarm(assignment.seconds -
        assignment.seconds / 20);  // whatever else hangs, the latest results stand
  return AutograderRun(catalog, assignment, submission, results).run();
}

}  // namespace classes
