#include "common/course/classroom/intake/intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "common/course/classroom/intake/headers.hpp"
#include "common/tool/answer.hpp"

namespace classes {
namespace {

using tool::Exercise;

std::string listing(const std::vector<File>& files) {
  std::vector<std::string> names;
  for (const File& file : files | std::views::take(3)) names.push_back(file.name);
  if (files.size() > 3) names.push_back(fmt::format("{} more", files.size() - 3));
  return fmt::format("{}", fmt::join(names, ", "));
}

bool is_called(const File& file, const Exercise& exercise) {
  return plain_name(file.name) == exercise.file().filename();
}

// As ./workbook reset leaves them.
bool is_backup(const Path& name) { return name.extension().string().starts_with(".saved-"); }

// "My-Kernel final.cu.txt" resembles my_kernel.
bool resembles(const File& file, const Exercise& exercise) {
  const auto letters = [](std::string text) {
    std::erase_if(text, [](unsigned char c) { return std::isalnum(c) == 0; });
    return text;
  };
  return letters(plain_name(file.name)).find(letters(exercise.name)) != std::string::npos;
}

class Sorter {
 public:
  Sorter(const tool::Catalog& catalog, const Student& student)
      : catalog_(catalog), student_(student), submission_(student) {}

  Intake sort_into(const Path& folder) {
    std::vector<Exercise> unanswered;
    for (const Exercise& exercise : catalog_.exercises) {
      try {
        if (!take(exercise)) unanswered.push_back(exercise);
      } catch (const Ambiguous& error) {
        intake_.problems[exercise.name] = {student_.handed_in_twice ? "duplicate" : "ambiguous",
                                           error.what()};
      } catch (const Unreadable& error) {
        intake_.problems[exercise.name] = {"broken", error.what()};
      }
    }
    find_strays();
    for (const Exercise& exercise : unanswered) {
      if (const auto problem = doubt_about(exercise)) intake_.problems[exercise.name] = *problem;
    }
    add_notes();

    remove_all(folder);
    create_directories(folder);
    for (const auto& [place, text] : answers_) {
      sys::write_file(folder / place, text);
      intake_.fingerprint = digest(intake_.fingerprint + place.string() + digest(text));
    }
    return intake_;
  }

 private:
  // Whether there is an answer that is more than the skeleton.
  bool take(const Exercise& exercise) {
    std::vector<File> started;
    std::optional<File> untouched;
    for (const File& file : submission_.files()) {
      if (!is_called(file, exercise)) continue;
      recognised_ = true;
      const std::string text = file.text();
      if (text.empty())
        throw Unreadable(file.name.string() + " is empty, as after a failed upload");
      sys::write_file(trial_ / exercise.file(), text);
      if (tool::is_started(catalog_, exercise, trial_.path())) {
        started.push_back(file);
      } else {
        untouched = file;
      }
    }
    if (started.empty()) {
      if (untouched) answers_.try_emplace(exercise.file(), untouched->text());
      return false;
    }
    only_text(started);
    Answers with_this = answers_;  // a problem must leave nothing half taken
    add_with_headers(catalog_, submission_, started[0], exercise.file(), with_this);
    answers_ = std::move(with_this);
    return true;
  }

  // Files that may be answers under another name.
  void find_strays() {
    for (const File& file : submission_.files()) {
      const auto named = [&](const Exercise& exercise) { return is_called(file, exercise); };
      const auto like = [&](const Exercise& exercise) { return resembles(file, exercise); };
      const auto included = [&](const auto& taken) {
        return plain_name(taken.first) == plain_name(file.name);
      };
      if (std::ranges::any_of(catalog_.exercises, named) || is_backup(file.name) ||
          std::ranges::any_of(answers_, included)) {
        continue;
      }
      if (plain_name(file.name).ends_with(".cu") || std::ranges::any_of(catalog_.exercises, like) ||
          (is_symlink(file.path) && !file.name.has_extension())) {
        strays_.push_back(file);
      }
    }
  }

  // Why an exercise with no answer should not simply score 0.
  std::optional<Problem> doubt_about(const Exercise& exercise) const {
    if (!submission_.damage().empty()) return Problem{"broken", submission_.damage()[0]};
    if (submission_.files().empty()) return Problem{"empty", "there are no files"};
    if (!recognised_) {
      return Problem{"unrecognised",
                     "no file has an exercise's name: " + listing(submission_.files())};
    }
    std::vector<File> possible = strays_;
    std::erase_if(possible, [&](const File& file) {
      if (resembles(file, exercise)) return false;
      const auto like = [&](const Exercise& other) { return resembles(file, other); };
      return answers_.contains(exercise.file()) || std::ranges::any_of(catalog_.exercises, like);
    });
    if (possible.empty()) return std::nullopt;
    return Problem{"ambiguous",
                   "there is no answer under this name, but there is " + listing(possible)};
  }

  void add_notes() {
    std::vector<std::string>& notes = intake_.notes;
    if (student_.handed_in_twice) {
      std::vector<File> uploads;
      uploads.reserve(student_.uploads.size());
      for (const auto& [path, name] : student_.uploads) uploads.push_back({name, path});
      notes.push_back("handed in more than once: " + listing(uploads));
    }
    if (!student_.namesake.empty())
      notes.push_back("may be the same person as " + student_.namesake);
    if (!recognised_) return;
    for (const std::string& damage : submission_.damage() | std::views::take(3)) {
      notes.push_back(damage);
    }
    if (!strays_.empty()) notes.push_back("not taken, for its name: " + listing(strays_));
  }

  const tool::Catalog& catalog_;
  const Student& student_;
  Submission submission_;
  sys::ScratchFolder trial_;
  Answers answers_;
  std::vector<File> strays_;
  bool recognised_ = false;
  Intake intake_;
};

}  // namespace

Intake take_answers(const tool::Catalog& catalog, const Student& student, const Path& folder) {
  return Sorter(catalog, student).sort_into(folder);
}

}  // namespace classes
