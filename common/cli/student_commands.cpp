// The board, hints, solutions and reset.
#include <fmt/format.h>

#include <algorithm>

#include "common/cli/commands.hpp"
#include "common/cli/progress.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/explain.hpp"
#include "common/course/judge/lessons.hpp"

namespace tool {
namespace {

Path unused_name_beside(const Path& file) {
  for (int number = 1;; ++number) {
    Path name = fmt::format("{}.saved-{}", file.string(), number);
    if (!exists(symlink_status(name))) return name;
  }
}

}  // namespace

void print_next(const Catalog& catalog, const Exercise& exercise) {
  fmt::print("Next: {}\n  Read: {}, in {}\n  Edit: {}\n", exercise.name,
             section_to_read(catalog, exercise, exercise.name),
             display_path(catalog.in_work("chapters") / exercise.chapter / "README.md"),
             display_path(catalog.student_folder() / exercise.file()));
}

int board_command(const Catalog& catalog) {
  double points = 0;
  double ungraded = 0;
  double max_points = 0;
  std::string chapter;
  for (const Exercise& exercise : catalog.exercises) {
    const bool started = is_started(catalog, exercise, catalog.student_folder());
    const Result result = current_result(catalog, exercise).value_or(Result{});
    const bool stale = started && result.status == Status::not_started;
    const std::string state = !stale ? status_words(result.status)
                              : load_progress(catalog, exercise).result ? "edited since graded"
                                                                        : "not graded yet";
    fmt::print("{:<5} {:<16} {} {:>4g}/{:<3g} {}\n",
               exercise.chapter == chapter ? "" : exercise.chapter, exercise.name,
               coloured(stale ? Status::not_checked : result.status, fmt::format("{:<19}", state)),
               result.points, exercise.points, exercise.title);
    chapter = exercise.chapter;
    points += result.points;
    ungraded += result.ungraded_points;
    max_points += exercise.points;
  }
  fmt::print("\n{}.\n", points_text(points, ungraded, max_points));
  if (const auto next = next_exercise(catalog, catalog.exercises)) {
    print_next(catalog, *next);
    fmt::print("  Then: ./workbook grade {}   (or ./workbook watch, to grade on every save)\n",
               next->name);
  } else {
    fmt::print("Every exercise has passed.\n");
  }
  return 0;
}

int hint_command(const Catalog& catalog, const Names& what) {
  const std::vector<Exercise> selected = catalog.select(what);
  const auto exercise = selected.size() == 1 ? selected.front() : next_exercise(catalog, selected);
  if (!exercise) {
    fmt::print("All of those have passed. Name one exercise to see its hints.\n");
    return 0;
  }
  const std::vector<std::string> hints = hints_for(catalog, *exercise);
  Progress progress = load_progress(catalog, *exercise);
  progress.hints_seen = std::min(progress.hints_seen + 1, hints.size());
  save_progress(catalog, *exercise, progress);
  for (std::size_t i = 0; i < progress.hints_seen; ++i) {
    fmt::print("{}, hint {} of {}:\n{}\n\n", exercise->name, i + 1, hints.size(), hints[i]);
  }
  if (progress.hints_seen < hints.size()) {
    fmt::print("For the next one: ./workbook hint {}\n", exercise->name);
  } else {
    fmt::print("That is the last hint. Read: {}.\n",
               section_to_read(catalog, *exercise, exercise->name));
  }
  return 0;
}

int reset_command(const Catalog& catalog, const Names& what) {
  std::vector<Exercise> exercises = catalog.select(what);
  if (what.empty()) {
    const auto next = next_exercise(catalog, exercises);
    if (!next) throw std::runtime_error("every exercise has passed; name the one to reset");
    exercises = {*next};
  }
  for (const Exercise& exercise : exercises) {
    const Path file = catalog.student_folder() / exercise.file();
    const std::string skeleton = sys::read_file(catalog.skeleton(exercise));
    if (is_regular_file(file) && sys::read_file(file) == skeleton) {
      fmt::print("{} is the skeleton already.\n", display_path(file));
      continue;
    }
    std::string kept;
    if (exists(symlink_status(file))) {
      const Path saved = unused_name_beside(file);
      rename(file, saved);
      kept = " Your version is in " + saved.filename().string() + ", beside it.";
    }
    sys::write_file(file, skeleton);
    fmt::print("{} is the skeleton again.{}\n", display_path(file), kept);
  }
  return 0;
}

int solution_command(const Catalog& catalog, const std::string& name, bool anyway) {
  const Exercise exercise = catalog.select_one(name);
  const Path solution = catalog.root / "solutions" / exercise.file();
  if (!exists(solution)) {
    fmt::print(
        "This copy of the workbook has no solution for {0}: your instructor keeps it for now.\n"
        "If you are stuck, try ./workbook hint {0}\n",
        exercise.name);
    return 1;
  }
  const std::optional<Result> result = load_progress(catalog, exercise).result;
  if (!anyway && (!result || result->status != Status::passed)) {
    fmt::print(
        "{0} has not passed yet, and its solution will teach you more once it has.\n"
        "  For a hint: ./workbook hint {0}\n"
        "  To see it now: ./workbook solution {0} --anyway\n",
        exercise.name);
    return 1;
  }
  const Path plain = plain_folder(catalog) / exercise.file();
  const Path shown = exists(plain) ? plain : solution;
  fmt::print("// {}\n{}", display_path(shown), sys::read_file(shown));
  if (shown != solution) {
    fmt::print("\n// Further reading: {} is tuned for speed.\n", display_path(solution));
  }
  return 0;
}

}  // namespace tool
