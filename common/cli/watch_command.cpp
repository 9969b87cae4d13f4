#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <thread>

#include "common/cli/commands.hpp"
#include "common/cli/keyboard.hpp"
#include "common/cli/progress.hpp"
#include "common/cli/terminal.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/launcher.hpp"

namespace tool {
namespace {

// Files are polled, because notifications do not arrive on NFS or on a Windows drive under WSL.
constexpr std::chrono::milliseconds interval{250};

class Watcher {
 public:
  Watcher(const Catalog& catalog, std::vector<Exercise> candidates)
      : catalog_(catalog), candidates_(std::move(candidates)) {}

  void run(std::optional<Exercise> exercise) {
    while (exercise) {
      const Step step = grade_now(*exercise) ? Step::move_on : wait(*exercise);
      if (step == Step::quit) return;
      if (step == Step::grade_again) continue;
      exercise = after(*exercise);
      if (exercise) print_next(catalog_, *exercise);
    }
    fmt::print("Nothing is left to watch: all these exercises have passed.\n");
  }

 private:
  enum class Step { grade_again, move_on, quit };

  bool grade_now(const Exercise& exercise) {
    if (is_started(catalog_, exercise, catalog_.student_folder())) {
      build_tests(machine_, {exercise});
      latest_started_ = exercise.name;
    }
    sys::show_progress("Grading " + exercise.name + "...");
    const Result result =
        grade(catalog_, machine_, exercise, {catalog_.student_folder(), fresh_seed()});
    print_result(result);
    remember(catalog_, exercise, result);
    return result.status == Status::passed;
  }

  // Those that were skipped come round again at the end.
  std::optional<Exercise> after(const Exercise& exercise) const {
    std::vector<Exercise> order = candidates_;
    std::ranges::rotate(order, std::ranges::find(order, exercise.name, &Exercise::name) + 1);
    return next_exercise(catalog_, order);
  }

  Step wait(const Exercise& exercise) {
    prompt(exercise);
    while (current_result(catalog_, exercise)) {
      const int key = std::tolower(static_cast<unsigned char>(keyboard_.key(interval).value_or(0)));
      if (key == 'q') return Step::quit;
      if (key == 'n') return Step::move_on;
      if (key != 'h' && key != 'l' && key != 'p') continue;
      show(key, exercise);
      prompt(exercise);
    }
    std::this_thread::sleep_for(interval / 2);  // an editor may save in several steps
    return Step::grade_again;
  }

  void show(int key, const Exercise& exercise) const try {
    if (key == 'h') hint_command(catalog_, {exercise.name});
    if (key == 'l') board_command(catalog_);
    // After a pass the watch has moved on to a skeleton, and the one that passed is what is meant.
    if (key == 'p') {
      sys::run_attached(catalog_.environment() + Command{catalog_.build / "workbook", "profile",
                                                         latest_started_.value_or(exercise.name)});
    }
    fmt::print("\n");
  } catch (const std::runtime_error& error) {
    sys::show_progress("");
    fmt::print("{}.\n\n", error.what());
  }

  void prompt(const Exercise& exercise) const {
    fmt::print("Watching {}. Save it to grade it{}\n\n",
               display_path(catalog_.student_folder() / exercise.file()),
               Keyboard::is_there()
                   ? ".\n  h: hint   l: list   n: next exercise   p: profile   q: quit"
                   : "; Ctrl-C stops.");
    std::fflush(stdout);
  }

  const Catalog& catalog_;
  const Machine machine_ = examine_machine(catalog_.tools);
  std::vector<Exercise> candidates_;
  std::optional<std::string> latest_started_;
  Keyboard keyboard_;
};

}  // namespace

int watch_command(const Catalog& catalog, const Names& what) {
  const std::vector<Exercise> selected = catalog.select(what);
  if (selected.size() != 1) {
    Watcher(catalog, selected).run(next_exercise(catalog, selected));
    return 0;
  }
  // One named exercise is graded even if it has passed before; then come those after it.
  const auto first = std::ranges::find(catalog.exercises, selected[0].name, &Exercise::name);
  Watcher(catalog, {first, catalog.exercises.end()}).run(*first);
  return 0;
}

}  // namespace tool
