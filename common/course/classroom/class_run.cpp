#include "common/course/classroom/class_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/course/classroom/class_command.hpp"
#include "common/course/classroom/intake/archives.hpp"
#include "common/course/classroom/sandbox/view.hpp"
#include "common/course/judge/answer.hpp"
#include "common/course/judge/grader.hpp"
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

}  // namespace

ClassRun::ClassRun(const tool::Catalog& catalog, ClassOptions options)
    : catalog_(catalog),
      options_(std::move(options)),
      exercises_(catalog.select(options_.what)),
      book_{real_folder(options_.out)},
      plan_{0, options_.seconds_each, options_.sandbox} {
  plan_.sandbox.hidden.push_back(book_.folder);
  for (Path& path : plan_.sandbox.shown) path = fs::absolute(path);
  for (const Path& input : {options_.submissions, options_.sheet.file, options_.course}) {
    if (input.empty()) continue;
    if (!exists(input)) throw std::runtime_error(input.string() + " does not exist");
    if (is_within(fs::canonical(input), book_.work())) {
      throw std::runtime_error("each run empties " + book_.work().string() + ", so move " +
                               input.string() + " out of it");
    }
    plan_.sandbox.hidden.push_back(fs::canonical(input));
  }
  if (!options_.sheet.file.empty()) sheet_.emplace(catalog, options_.sheet);
}

void ClassRun::open() {
  lock_.emplace(book_.folder);
  if (has_download()) {
    read_download();
  } else {
    read_stored_submissions();
  }
  if (sheet_) submissions_.sheet_rows = sheet_->match(submissions_.students);
  decisions_.adjustments.resize(submissions_.students.size());
}

void ClassRun::read_download() {
  plan_.seed = book_.open(options_.seed, options_.regrade);
  exercises_ = book_.choose_exercises(catalog_, options_.what);
  submissions_.exercises = names_of(exercises_);
  if (options_.what.empty() && exercises_.size() < catalog_.exercises.size()) {
    fmt::print(
        "This folder is for {} of the {} exercises. To grade more, name every chapter that you "
        "want.\n",
        exercises_.size(), catalog_.exercises.size());
  }
  cancel_on_slurm(book_);
  remove_all(book_.work());

  Path download = fs::canonical(options_.submissions);
  if (!is_directory(download)) {
    try {
      Allowance allowance(500'000, 50);
      unpack(std::exchange(download, book_.unpacked()), book_.unpacked(), allowance,
             options_.encoding);
    } catch (const Unreadable& error) {
      remove_all(book_.unpacked());
      throw std::runtime_error(options_.submissions.string() + " " + error.what());
    }
  }
  const bool holds_term = !options_.term.empty() && options_.term.parent_path() == download;
  submissions_.students = list_students(download, holds_term ? options_.term : book_.folder);
  if (submissions_.students.empty())
    throw std::runtime_error(options_.submissions.string() + " is empty");
}

void ClassRun::read_stored_submissions() {
  plan_.seed = book_.open(std::nullopt, false);
  submissions_ = Submissions::load(book_);
  needs_download_ = !options_.what.empty() && submissions_.exercises != names_of(exercises_);
  exercises_ = catalog_.select(submissions_.exercises);
}

void ClassRun::apply(Decisions decisions) {
  decisions_ = std::move(decisions);
  const sys::ScratchFolder scratch;
  for (std::size_t i = 0; i < submissions_.students.size(); ++i) {
    const ChosenFiles& chosen = decisions_.adjustments[i].files;
    if (!has_download()) {
      needs_download_ =
          needs_download_ || chosen_names(chosen) != submissions_.intakes[i].chosen_files;
    } else if (!chosen.empty()) {
      take_answers(catalog_, submissions_.students[i], scratch / "trial", chosen);
    }
  }
}

Grades ClassRun::finish() {
  WrittenFiles files(book_);
  if (has_download()) grade(files);
  return report(files);
}

void ClassRun::grade(WrittenFiles& files) {
  build_for_class(exercises_);
  // Under Slurm each task checks its own node, since this one may differ.
  if (!options_.slurm) sandboxes_ = open_sandboxes(catalog_, plan_.sandbox);
  take_in(files);
  files.save();
  submissions_.save(book_);

  fmt::print("Students: {}, of whom {} need grading.\n", submissions_.students.size(),
             plan_.jobs.size());
  std::fflush(stdout);
  if (!options_.slurm) {
    const int default_jobs = std::max<int>(
        1, sys::core_count() / std::min(tool::most_graded_at_once, exercises_.size()));
    grade_here(catalog_, book_, plan_, sandboxes_,
               options_.jobs > 0 ? options_.jobs : default_jobs);
  } else if (!plan_.jobs.empty()) {
    grade_on_slurm(catalog_, book_, plan_, options_.jobs, options_.sbatch_options);
  }
}

void ClassRun::take_in(WrittenFiles& files) {
  const std::string grader =
      fingerprint_of(catalog_, shared_grader_files(catalog_)) + std::to_string(plan_.seed);
  std::map<std::string, std::string> tests;
  for (const tool::Exercise& exercise : exercises_)
    tests[exercise.name] = fingerprint_of(catalog_, judge_files(exercise.judges));
  const std::vector<Student>& students = submissions_.students;
  for (std::size_t i = 0; i < students.size(); ++i) {
    sys::throw_if_interrupted();
    sys::show_progress(fmt::format("Reading submission {} of {}...", i + 1, students.size()));
    const Path taken = book_.work() / "answers";
    Intake& intake = submissions_.intakes.emplace_back(
        take_answers(catalog_, students[i], taken, decisions_.adjustments[i].files));
    files.copy_folder(taken, book_.answers(students[i].key));
    intake.fingerprint = digest(grader + intake.fingerprint);
    intake.tests = tests;
    plan_for(students[i], intake);
  }
  sys::show_progress("");
  remove_all(book_.unpacked());
}

void ClassRun::plan_for(const Student& student, const Intake& intake) {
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
bool ClassRun::gpu_could_add_to(const Mark& mark, const tool::Exercise& exercise) const {
  if (sandboxes_.empty() || !sandboxes_[0].machine().gpu_works || !mark.result) return false;
  return mark.gpu.empty() || (exercise.has(kind::speed) && mark.result->ungraded_points > 0 &&
                              mark.result->status_of(kind::speed) == tool::Status::not_checked);
}

}  // namespace classes
