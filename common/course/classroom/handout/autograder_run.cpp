#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/course/classroom/gradebook/gradescope_results.hpp"
#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/handout/autograder.hpp"
#include "common/course/classroom/jobs/marker.hpp"
#include "common/course/judge/answer.hpp"

namespace classes {

int run_autograder(const tool::Catalog& catalog, const Assignment& assignment,
                   const Path& submission, const Path& results) {
  using Clock = std::chrono::steady_clock;
  const auto deadline =
      Clock::now() + std::chrono::duration<double>(assignment.seconds * usable_share);
  const std::vector<tool::Exercise> exercises = catalog.select(assignment.what);
  const sys::ScratchFolder scratch;
  const Gradebook book{scratch.path()};
  const Student student{
      .name = "", .id = "", .late = {}, .uploads = {{submission, ""}}, .key = "student"};
  const Path answers = book.answers(student.key);
  const Intake intake = take_answers(catalog, student, answers);

  std::vector<tool::Exercise> waiting = exercises;
  std::erase_if(waiting, [&](const tool::Exercise& exercise) {
    return intake.problems.contains(exercise.name) || !tool::is_started(catalog, exercise, answers);
  });
  Plan plan{assignment.seed, 0, {.isolation = Isolation::other_user}, {}, true};
  const Sandbox sandbox(catalog, plan.sandbox, {});
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const auto left = std::chrono::ceil<std::chrono::seconds>(deadline - Clock::now());
    plan.seconds_each = std::max<int>(1, left.count() / parts_of_time(waiting.size() - i));
    mark_student(catalog, book, plan, sandbox,
                 {student.key, intake.fingerprint, {waiting[i].name}});
  }

  const Row row = make_row(catalog, book, exercises, student, intake);
  Scale scale;
  scale.add(row);
  fmt::print("{}", feedback(catalog, book, row, scale, assignment.seed));  // for the instructor
  if (row.status == not_graded)
    throw std::runtime_error("this machine cannot grade, so no score is reported");
  sys::write_file(results, tool::json_text(gradescope_results(catalog, row.cells, intake.notes,
                                                              answers, assignment.seed)));
  const auto has_passed = [](const Cell& cell) {
    return cell.result && cell.result->status == tool::Status::passed;
  };
  return std::ranges::all_of(row.cells, has_passed) ? 0 : 1;
}

}  // namespace classes
