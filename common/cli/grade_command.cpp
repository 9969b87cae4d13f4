#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "common/cli/commands.hpp"
#include "common/cli/progress.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/explain.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/support/outputs.hpp"
#include "common/support/parallel.hpp"

namespace tool {
namespace {

using Json = nlohmann::ordered_json;
constexpr int results_format = 1;
constexpr int skipped_in_ctest = 77;

// Grades several at a time, and hands over each result in order as soon as it can.
void grade_all(const std::vector<Exercise>& exercises,
               const std::function<Result(const Exercise&)>& grade_one,
               const std::function<void(const Exercise&, const Result&)>& on_result) {
  std::vector<std::optional<Result>> results(exercises.size());
  std::size_t next = 0;
  std::mutex reporting;
  const auto report_those_ready = [&] {
    for (; next < results.size() && results[next]; ++next)
      on_result(exercises[next], *results[next]);
    if (next == results.size()) return;
    sys::show_progress(
        fmt::format("Grading {} ({} of {})...", exercises[next].name, next + 1, exercises.size()));
  };
  report_those_ready();
  sys::in_parallel(exercises.size(), std::min(sys::core_count(), most_graded_at_once),
                   [&](std::size_t i, std::size_t) {
                     Result result = grade_one(exercises[i]);
                     const std::scoped_lock lock(reporting);
                     results[i] = std::move(result);
                     report_those_ready();
                   });
}

// Few exercises have a plain model answer, so the rest are left out unless they are named.
std::vector<Exercise> exercises_to_grade(const Catalog& catalog, const GradeOptions& options) {
  std::error_code no_such_folder;
  if (options.what.empty() &&
      equivalent(Path(options.from), plain_folder(catalog), no_such_folder)) {
    const std::vector<Exercise> plain = with_plain_answers(catalog, catalog.exercises);
    if (!plain.empty()) return plain;
  }
  return catalog.select(options.what);
}

std::string heading(const Machine& machine, const Grading& grading) {
  return fmt::format(
      "Grading {}/ with seed {}, on the simulator {}.\n{}\n", display_path(grading.folder),
      grading.seed, machine.gpu_works ? "and on " + machine.gpu_name : "only",
      machine.gpu_is_faulty ? "The GPU cannot be used: see ./workbook doctor.\n" : "");
}

std::string totals(const std::vector<Result>& results) {
  double points = 0;
  double ungraded = 0;
  double max_points = 0;
  for (const Result& result : results) {
    points += result.points;
    ungraded += result.ungraded_points;
    max_points += result.max_points;
  }
  return fmt::format("{} of {} passed; {}.",
                     std::ranges::count(results, Status::passed, &Result::status), results.size(),
                     points_text(points, ungraded, max_points));
}

}  // namespace

int grade_command(const Catalog& catalog, const GradeOptions& options) {
  sys::check_outputs({{options.json, "JSON file of grades",
                       sys::json_with({"format", "seed", "from", "exercises"})}});
  const std::vector<Exercise> exercises = exercises_to_grade(catalog, options);
  const Grading grading{options.from.empty() ? catalog.student_folder() : Path(options.from),
                        options.seed.value_or(fresh_seed()), options.thorough};
  const bool own = catalog.is_student_folder(grading.folder);
  const Machine machine = examine_machine(catalog.tools);
  std::vector<Exercise> started = exercises;
  std::erase_if(started, [&](const Exercise& exercise) {
    return !is_started(catalog, exercise, grading.folder);
  });
  build_tests(machine, started);
  fmt::print("{}", heading(machine, grading));
  std::fflush(stdout);

  std::vector<Result> results;
  grade_all(
      exercises,
      [&](const Exercise& exercise) { return grade(catalog, machine, exercise, grading); },
      [&](const Exercise& exercise, const Result& result) {
        print_result(result);
        if (options.lists_problems)
          fmt::print("{}", problems_of(result, grading.folder / exercise.file()));
        if (own) remember(catalog, exercise, result);
        results.push_back(result);
      });
  fmt::print("{}\n", totals(results));

  if (!options.json.empty()) {
    sys::write_file(options.json,
                    json_text({{"format", results_format},
                               {"gpu", machine.gpu_works ? Json(machine.gpu_name) : Json()},
                               {"seed", grading.seed},
                               {"from", display_path(grading.folder)},
                               {"exercises", results}}));
  }
  const auto passed = [](const Result& result) { return result.status == Status::passed; };
  return std::ranges::all_of(results, passed) ? 0 : 1;
}

int ctest_command(const Catalog& catalog, const std::string& name, const std::string& kind) {
  const Exercise exercise = catalog.select_one(name);
  std::optional<Result> result = kind.empty() ? std::nullopt : current_result(catalog, exercise);
  if (!result) {
    result = grade(catalog, examine_machine(catalog.tools), exercise,
                   {catalog.student_folder(), fresh_seed()});
    remember(catalog, exercise, *result);
    // CTest hides a test's output, so this is printed after its summary.
    sys::write_file(catalog.cache / "ctest-report" / (exercise.chapter + exercise.name + ".txt"),
                    '\n' + result->explanation);
  }
  fmt::print("{}", result->explanation);
  if (kind.empty()) return result->status == Status::passed ? 0 : 1;
  const Status status = result->status_of(kind);
  return status == Status::passed ? 0 : status == Status::failed ? 1 : skipped_in_ctest;
}

}  // namespace tool
