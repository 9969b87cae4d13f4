#include "common/course/classroom/course_file/term.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "common/course/classroom/course_file/choice.hpp"
#include "common/course/judge/answer.hpp"

namespace classes {
namespace {

Path term_settings(const Path& folder) { return folder / "term.json"; }

class Term {
 public:
  Term(const tool::Catalog& catalog, const ClassOptions& options)
      : catalog_(catalog), options_(options), course_(catalog, options.course) {
    options_.out =
        real_folder(options.out.empty() ? options.course.parent_path() / "grades" : options.out);
    chosen_ = choose_assignment(catalog, course_, options_);
    options_.term = term_folder();
    if (!options_.term.empty()) options_.sandbox.hidden.push_back(options_.term);
    for (const CourseAssignment& each : course_.assignments()) {
      if (exists(each.submissions)) options_.sandbox.hidden.push_back(canonical(each.submissions));
    }
  }

  int run() {
    for (const CourseAssignment& each : course_.assignments()) {
      if (!options_.term.empty() || &each == chosen_) prepare(each);
    }
    if (parts_.empty()) throw std::runtime_error("there is nothing to grade.\n" + waiting_);
    std::optional<FolderLock> lock;
    if (!options_.term.empty()) lock.emplace(options_.term);

    // Every mistake in the course file is found before any grade changes.
    for (Part& part : parts_) {
      part.run.open();
      course_.add(part.name, part.run);
    }
    std::map<std::string, Decisions> decisions = course_.decide();
    for (Part& part : parts_) part.run.apply(std::move(decisions.at(part.name)));

    if (lock) remember_course(term_settings(options_.term), "");
    std::map<std::string, Grades> grades;
    int status = 0;
    for (Part& part : parts_) {
      if (course_.has_term()) fmt::print("{}== {}\n", grades.empty() ? "" : "\n", part.name);
      remember_course(part.run.book().settings(), part.name);
      grades[part.name] = part.run.finish();
      status = std::max(status, grades[part.name].status);
    }
    if (course_.has_term()) write_totals(grades);
    return status;
  }

 private:
  struct Part {
    Part(std::string assignment, const tool::Catalog& catalog, const ClassOptions& options)
        : name(std::move(assignment)), run(catalog, options) {}

    std::string name;
    ClassRun run;
  };

  // Empty if the folder of grades is for one assignment, and has no others beside it.
  Path term_folder() const {
    const Path& out = options_.out;
    if (!course_.has_term()) {
      if (!exists(term_settings(out))) return {};
      throw std::runtime_error(out.string() + " holds a term's grades, but " +
                               options_.course.string() + " has no 'assignments'");
    }
    if (exists(term_settings(out))) return out;
    if (chosen_ != nullptr && out.filename() == chosen_->name) return out.parent_path();
    return exists(Gradebook{out}.settings()) ? Path() : out;
  }

  // Only the chosen assignment is graded, so that one that is finished keeps its results.
  void prepare(const CourseAssignment& assignment) {
    ClassOptions own = options_;
    const bool is_chosen = chosen_ == nullptr || chosen_ == &assignment;
    if (!options_.term.empty()) own.out = options_.term / assignment.name;
    if (own.what.empty()) own.what = assignment.exercises;
    if (!is_chosen) own.submissions.clear();
    if (is_chosen && own.submissions.empty() && exists(assignment.submissions))
      own.submissions = assignment.submissions;
    const std::string separator = course_.title().empty() || assignment.name.empty() ? "" : ", ";
    own.title = course_.title() + separator + assignment.name;

    const Gradebook book{own.out};
    const std::string held = load_fields(book.settings()).value("assignment", "");
    if (options_.term.empty() && course_.find(held) != nullptr && held != assignment.name) {
      throw std::runtime_error(fmt::format("{} holds the grades of {}; give --out another folder",
                                           own.out.string(), held));
    }
    const bool is_stored = exists(Submissions::file_in(book));
    if (own.submissions.empty() && (is_chosen || !is_stored)) {
      waiting_ += fmt::format(
          "{} {}: {}.\n", assignment.name.empty() ? "The class" : assignment.name,
          is_stored ? "keeps its stored results" : "has not been graded",
          !is_chosen                       ? "it was not named in this run"
          : assignment.submissions.empty() ? "no download was named for it"
                                           : assignment.submissions.string() + " does not exist");
      if (!is_stored && chosen_ == &assignment) throw std::runtime_error(sys::trimmed(waiting_));
      if (!is_stored) return;
    }
    if (!is_chosen || own.sheet.file.empty()) {
      own.sheet = assignment.sheet;
      if (!own.sheet.file.empty() && !is_regular_file(own.sheet.file)) {
        throw std::runtime_error(fmt::format("{}: there is no file {}", assignment.where_sheet,
                                             own.sheet.file.string()));
      }
    }
    parts_.emplace_back(assignment.name, catalog_, own);
  }

  // By a relative path, so that the course's folder can be moved as a whole.
  void remember_course(const Path& settings, const std::string& assignment) const {
    Json fields{{"course", proximate(options_.course, settings.parent_path())}};
    if (!assignment.empty()) fields["assignment"] = assignment;
    store_fields(settings, fields);
  }

  void write_totals(const std::map<std::string, Grades>& grades) const {
    if (options_.term.empty()) {
      fmt::print(
          "\nThis folder holds one assignment, so there is no term.csv. To get one, move the "
          "folder "
          "to TERM/{} and give --out TERM. That causes no regrading.\n",
          chosen_->name);
      return;
    }
    WrittenFiles files({options_.term});
    const Path spreadsheet = options_.term / "term.csv";
    files.write_keeping_previous(spreadsheet, course_.totals(grades));
    files.save();
    fmt::print("\n== The term\n{}{}The totals for {} of the {} assignments are in {}.\n", waiting_,
               files.report(), grades.size(), course_.assignments().size(),
               tool::display_path(spreadsheet));
  }

  const tool::Catalog& catalog_;
  ClassOptions options_;
  CourseFile course_;
  const CourseAssignment* chosen_ = nullptr;  // or all of them
  std::list<Part> parts_;
  std::string waiting_;  // a line for each assignment that has no download
};

}  // namespace

Path course_of(const Path& folder) {
  for (const Path& settings : {term_settings(folder), Gradebook{folder}.settings()}) {
    const std::string stored = load_fields(settings).value("course", "");
    if (stored.empty()) continue;
    Path course = tool::display_path(real_folder(folder) / stored);
    if (!exists(course)) {
      throw std::runtime_error(fmt::format(
          "{} was graded with the course file {}, which is no longer there. Name it with --course",
          folder.string(), course.string()));
    }
    fmt::print("Using the course file {}, as the last run did.\n", course.string());
    return course;
  }
  return {};
}

int grade_course(const tool::Catalog& catalog, const ClassOptions& options) {
  return Term(catalog, options).run();
}

}  // namespace classes
