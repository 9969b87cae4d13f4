#include "common/course/classroom/class_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "common/course/classroom/gradebook/reports.hpp"
#include "common/course/classroom/handout/handout.hpp"
#include "common/course/classroom/intake/archives.hpp"
#include "common/course/classroom/jobs/plan.hpp"
#include "common/course/classroom/sandbox/view.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/grader.hpp"
#include "common/course/judge/launcher.hpp"
#include "common/support/console.hpp"
#include "common/support/parallel.hpp"

namespace classes {
namespace {

namespace fs = std::filesystem;

// Changes with the tests or the grader, and not with the points.
std::string fingerprint_of(const tool::Catalog& catalog, const std::vector<Path>& files) {
  std::string all;
  for (const Path& file : files) {
    // A judge of hidden tests cannot be read, but its objects can.
    if (is_within(file, catalog.build) && is_regular_file(file) &&
        (status(file).permissions() & fs::perms::owner_read) != fs::perms::none)
      all += digest(sys::read_file(file));
  }
  return digest(all);
}

class ClassRun {
 public:
  ClassRun(const tool::Catalog& catalog, const ClassOptions& options)
      : catalog_(catalog),
        options_(options),
        exercises_(catalog.select(options.what)),
        book_{(fs::weakly_canonical(fs::absolute(options.out)) / "").parent_path()},
        plan_{0, options.seconds_each, options.sandbox} {
    plan_.sandbox.hidden = {fs::canonical(options.submissions), book_.folder};
    for (Path& path : plan_.sandbox.shown) path = fs::absolute(path);
    for (const Path& input : {options.submissions, options.sheet.file}) {
      if (input.empty() || !is_within(fs::canonical(input), book_.work())) continue;
      throw std::runtime_error("each run empties " + book_.work().string() + ", so move " +
                               input.string() + " out of it");
    }
    if (options.sheet.file.empty()) return;
    sheet_.emplace(catalog, options.sheet);
    plan_.sandbox.hidden.push_back(fs::canonical(options.sheet.file));
  }

  int run() {
    const FolderLock lock(book_.folder);
    plan_.seed = book_.open(options_.seed, options_.regrade);
    exercises_ = book_.choose_exercises(catalog_, options_.what);
    if (options_.what.empty() && exercises_.size() < catalog_.exercises.size()) {
      fmt::print(
          "This folder is for {} of the {} exercises. To grade more, name every chapter that you "
          "want.\n",
          exercises_.size(), catalog_.exercises.size());
    }
    build_for_class(exercises_);
    // Under Slurm each task checks its own node, since this one may differ.
    if (!options_.slurm) sandboxes_ = open_sandboxes(catalog_, plan_.sandbox);
    cancel_on_slurm(book_);
    remove_all(book_.work());
    WrittenFiles files(book_);
    take_in(files);
    files.save();

    fmt::print("Students: {}, of whom {} need grading.\n", students_.size(), plan_.jobs.size());
    std::fflush(stdout);
    if (!options_.slurm) {
      grade_here(catalog_, book_, plan_, sandboxes_,
                 options_.jobs > 0 ? options_.jobs : default_jobs());
    } else if (!plan_.jobs.empty()) {
      grade_on_slurm(catalog_, book_, plan_, options_.jobs, options_.sbatch_options);
    }
    return report(files);
  }

 private:
  int default_jobs() const {
    return std::max<int>(
        1, sys::core_count() / std::min(tool::most_graded_at_once, exercises_.size()));
  }

  void take_in(WrittenFiles& files) {
    Path download = fs::canonical(options_.submissions);
    const Path unpacked = book_.work() / "download";
    if (!is_directory(download)) {
      try {
        Allowance allowance(500'000, 50);
        unpack(std::exchange(download, unpacked), unpacked, allowance, options_.encoding);
      } catch (const Unreadable& error) {
        remove_all(unpacked);
        throw std::runtime_error(options_.submissions.string() + " " + error.what());
      }
    }
    students_ = list_students(download, book_.folder);
    if (students_.empty()) throw std::runtime_error(options_.submissions.string() + " is empty");
    if (sheet_) sheet_->find_lateness(students_);

    const std::string grader =
        fingerprint_of(catalog_, shared_grader_files(catalog_)) + std::to_string(plan_.seed);
    std::map<std::string, std::string> tests;
    for (const tool::Exercise& exercise : exercises_)
      tests[exercise.name] = fingerprint_of(catalog_, judge_files(exercise.judges));
    for (const Student& student : students_) {
      sys::throw_if_interrupted();
      sys::show_progress(
          fmt::format("Reading submission {} of {}...", intakes_.size() + 1, students_.size()));
      const Path taken = book_.work() / "answers";
      Intake& intake = intakes_.emplace_back(take_answers(catalog_, student, taken));
      files.copy_folder(taken, book_.answers(student.key));
      intake.fingerprint = digest(grader + intake.fingerprint);
      intake.tests = tests;
      plan_for(student, intake);
    }
    sys::show_progress("");
    remove_all(unpacked);
  }

  void plan_for(const Student& student, const Intake& intake) {
    Marks marks = book_.load(student.key);
    Job job{student.key, intake.fingerprint, {}, intake.tests};
    std::size_t withdrawn = 0;
    for (const tool::Exercise& exercise : exercises_) {
      if (intake.problems.contains(exercise.name) ||
          !tool::is_started(catalog_, exercise, book_.answers(student.key))) {
        continue;
      }
      if (options_.regrade ||
          !is_current(marks, exercise.name, intake.fingerprint_for(exercise.name)) ||
          gpu_could_add_to(marks[exercise.name], exercise)) {
        job.exercises.push_back(exercise.name);
        withdrawn += marks.erase(exercise.name);
      }
    }
    // Or a task that came to nothing would leave an old mark standing as its own.
    if (withdrawn > 0) book_.save(student.key, marks);
    if (!job.exercises.empty()) plan_.jobs.push_back(job);
  }

  // It was graded with no GPU, or its times were too noisy to judge.
  bool gpu_could_add_to(const Mark& mark, const tool::Exercise& exercise) const {
    if (sandboxes_.empty() || !sandboxes_[0].machine().gpu_works || !mark.result) return false;
    return mark.gpu.empty() || (exercise.has(kind::speed) && mark.result->ungraded_points > 0 &&
                                mark.result->status_of(kind::speed) == tool::Status::not_checked);
  }

  Row row_of(std::size_t student) const {
    return make_row(catalog_, book_, exercises_, students_[student], intakes_[student]);
  }

  int report(WrittenFiles& files) {
    Scale scale;
    for (std::size_t i = 0; i < students_.size(); ++i) scale.add(row_of(i));
    std::string csv = csv_heading(exercises_);
    Summary summary;
    int status = 0;
    std::set<Path> absent;
    for (const Path& folder : children(book_.folder / "answers")) absent.insert(folder.filename());
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const Row row = row_of(i);
      csv += csv_line(row);
      summary.add(row);
      files.write(book_.feedback(row.student.key),
                  feedback(catalog_, book_, row, scale, plan_.seed));
      if (sheet_) sheet_->add(row, scale, book_.feedback(row.student.key));
      status = std::max(status, row.status == graded ? 0 : row.status == not_graded ? 2 : 1);
      absent.erase(row.student.key);
    }
    std::string text = summary.text(plan_.seed);
    if (scale.left_out() > 0) {
      text += fmt::format("\n{:g} points could be graded for nobody, so a full score is {:g}.\n",
                          scale.left_out(), scale.out_of());
    }
    if (!absent.empty())
      text += "\nIn an earlier download but not in this one, so not in grades.csv:\n";
    for (const Path& key : absent) text += "  " + key.string() + "\n";

    const Path grades = book_.folder / "grades.csv";
    files.write_keeping_previous(grades, csv);
    if (sheet_) {
      const auto [filled, needs_a_person] = sheet_->fill(book_, scale, files);
      text += "\n" + filled;
      status = std::max(status, needs_a_person ? 1 : 0);
    }
    files.write(book_.folder / "summary.txt", text);
    files.save();
    text += files.report();
    fmt::print("\n{}\nThe grades are in {}.{}\n", text, tool::display_path(grades),
               status == 2 ? " Run this again to retry those that were not graded." : "");
    return status;
  }

  const tool::Catalog& catalog_;
  const ClassOptions& options_;
  std::vector<tool::Exercise> exercises_;
  Gradebook book_;
  Plan plan_;
  std::optional<CourseSheet> sheet_;
  std::vector<Sandbox> sandboxes_;
  std::vector<Student> students_;
  std::vector<Intake> intakes_;
};

}  // namespace

void build_for_class(const std::vector<tool::Exercise>& exercises) {
  std::set<std::string> targets{"classes"};
  for (const tool::Exercise& exercise : exercises) targets.insert(exercise.chapter);
  tool::build_targets({targets.begin(), targets.end()});
}

int class_command(const tool::Catalog& catalog, const ClassOptions& options) {
  require_solutions(catalog);
  if (!options.slurm || !sys::find_program("sbatch").empty())
    return ClassRun(catalog, options).run();
  throw std::runtime_error("--slurm needs sbatch, which is not on PATH");
}

}  // namespace classes
