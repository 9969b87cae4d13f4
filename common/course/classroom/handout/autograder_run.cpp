#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/gradescope_results.hpp"
#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/handout/autograder.hpp"
#include "common/course/classroom/jobs/marker.hpp"
#include "common/course/judge/answer.hpp"

namespace classes {
namespace {

using Clock = std::chrono::steady_clock;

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
    Plan plan{assignment_.seed, 0, {.isolation = Isolation::other_user}, {}, true};
    const Sandbox sandbox(catalog_, plan.sandbox, {});
    for (std::size_t i = 0; i < waiting.size(); ++i) {
      plan.seconds_each = std::max(1, seconds_left() / parts_of_time(waiting.size() - i));
      mark_student(catalog_, book_, plan, sandbox,
                   {student_.key, intake_.fingerprint, {waiting[i]}});
    }

    const Row last = make_row(catalog_, book_, exercises_, student_, intake_);
    Scale scale;
    scale.add(last);
    fmt::print("{}",
               feedback(catalog_, book_, last, scale, assignment_.seed));  // for the instructor
    if (last.status == not_graded)
      throw std::runtime_error("this machine cannot grade, so no score is reported");
    sys::write_file(
        results_, tool::json_text(gradescope_results(catalog_, last.cells, intake_.notes, answers(),
                                                     assignment_.seed)));
    const auto has_passed = [](const Cell& cell) {
      return cell.result && cell.result->status == tool::Status::passed;
    };
    return std::ranges::all_of(last.cells, has_passed) ? 0 : 1;
  }

 private:
  Path answers() const { return book_.answers(student_.key); }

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

  int seconds_left() const {
    const auto spent = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_);
    return static_cast<int>(assignment_.seconds * usable_share) - static_cast<int>(spent.count());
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
  return AutograderRun(catalog, assignment, submission, results).run();
}

}  // namespace classes
