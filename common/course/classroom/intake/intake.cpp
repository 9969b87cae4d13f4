#include "common/course/classroom/intake/intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <optional>
#include <ranges>
#include <set>

#include "common/course/classroom/intake/definitions.hpp"
#include "common/course/classroom/intake/headers.hpp"
#include "common/course/judge/answer.hpp"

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

// By the end of its path, so "v2/add.cu" and "add.cu" both name work.zip/v2/add.cu. A file's whole
// path, or its name in Canvas's download, comes first.
File find_chosen(const std::vector<File>& files, const ChosenFile& chosen) {
  std::vector<File> found;
  std::ranges::copy_if(files, std::back_inserter(found), [&](const File& file) {
    return file.name == chosen.name ||
           (file.upload_number > 0 && file.path.filename() == chosen.name);
  });
  if (found.empty()) {
    std::ranges::copy_if(files, std::back_inserter(found), [&](const File& file) {
      return boost::iends_with("/" + file.name.string(), "/" + chosen.name);
    });
  }
  if (found.size() == 1) return found[0];
  throw std::runtime_error(
      found.empty()
          ? fmt::format("{}: this student has no file called '{}'. Their files: {}", chosen.where,
                        chosen.name, files.empty() ? "none" : shown(listing(files)))
          : fmt::format("{}: '{}' could be any of {}. Give more of its path", chosen.where,
                        chosen.name, shown(listing(found))));
}

class Sorter {
 public:
  Sorter(const tool::Catalog& catalog, const Student& student, const ChosenFiles& chosen)
      : catalog_(catalog), student_(student), submission_(catalog, student) {
    for (const File& file : submission_.files()) defined_[file.path] = definitions_in(file);
    for (const auto& [exercise, file] : chosen)
      chosen_[exercise] = find_chosen(submission_.files(), file);
    intake_.chosen_files = chosen_names(chosen);
  }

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
  bool defines(const File& file, const Exercise& exercise) const {
    return defined_.at(file.path).functions.contains(exercise.name);
  }

  bool defines_any(const File& file) const {
    return std::ranges::any_of(catalog_.exercises,
                               [&](const Exercise& exercise) { return defines(file, exercise); });
  }

  bool is_chosen(const File& file) const {
    return std::ranges::count(chosen_ | std::views::values, file.path, &File::path) > 0;
  }

  // Whether there is an answer that is more than the skeleton. A chosen file comes first. Next is a
  // file of the right name, unless it holds another exercise's answer in place of this one.
  bool take(const Exercise& exercise) {
    std::vector<File> named;
    std::vector<File> defining;
    const auto chosen = chosen_.find(exercise.name);
    if (chosen != chosen_.end()) named = {chosen->second};
    for (const File& file : submission_.files()) {
      if (chosen != chosen_.end() || (is_chosen(file) && !defines(file, exercise))) continue;
      if (is_called(file, exercise)) {
        named.push_back(file);
      } else if (defines(file, exercise) && !defined_.at(file.path).has_main) {
        defining.push_back(file);
      }
    }
    recognised_ = recognised_ || !named.empty() || !defining.empty();
    std::erase_if(named, [&](const File& file) {
      return !defining.empty() && defines_any(file) && !defines(file, exercise);
    });
    std::optional<std::string> skeleton;
    if (take_latest(named, exercise, skeleton) || take_latest(defining, exercise, skeleton))
      return true;
    if (skeleton) answers_.try_emplace(exercise.file(), *skeleton);
    return false;
  }

  // Only Canvas says which upload is later. Files that came together must agree.
  bool take_latest(std::vector<File> files, const Exercise& exercise,
                   std::optional<std::string>& skeleton) {
    std::ranges::stable_sort(files, std::greater(), &File::upload_number);
    std::vector<File> started;
    std::vector<File> earlier;
    for (const File& file : files) {
      considered_.insert(file.path);
      if (!started.empty() && file.upload_number < started[0].upload_number) {
        earlier.push_back(file);
        continue;
      }
      const std::string text = file.text();
      if (text.empty())
        throw Unreadable(file.name.string() + " is empty, as after a failed upload");
      sys::write_file(trial_ / exercise.file(), text);
      if (tool::is_started(catalog_, exercise, trial_.path())) {
        started.push_back(file);
      } else {
        skeleton = text;
      }
    }
    if (started.empty()) return false;
    only_text(started);
    Answers with_this = answers_;  // a problem must leave nothing half taken
    add_with_headers(catalog_, submission_, started[0], exercise.file(), with_this);
    answers_ = std::move(with_this);
    if (!earlier.empty() || !is_called(started[0], exercise)) {
      intake_.notes.push_back(
          fmt::format("{} was graded as {}{}", started[0].name.string(), exercise.name,
                      earlier.empty() ? "" : ", since it was uploaded after " + listing(earlier)));
    }
    return true;
  }

  // Files that were not taken, but may have been meant as answers. A program of the student's own,
  // such as one of the book's examples, is not among them.
  void find_strays() {
    for (const File& file : submission_.files()) {
      const auto like = [&](const Exercise& exercise) { return resembles(file, exercise); };
      const auto included = [&](const auto& taken) {
        return plain_name(taken.first) == plain_name(file.name);
      };
      if (considered_.contains(file.path) || is_backup(file.name) ||
          std::ranges::any_of(answers_, included)) {
        continue;
      }
      const bool is_part =
          plain_name(file.name).ends_with(".cu") && !defined_.at(file.path).has_main;
      if (is_part || defines_any(file) || std::ranges::any_of(catalog_.exercises, like) ||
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
      return Problem{"unrecognised", "no file has an exercise's name or defines its function: " +
                                         listing(submission_.files())};
    }
    std::vector<File> possible = strays_;
    std::erase_if(possible, [&](const File& file) {
      if (resembles(file, exercise) || defines(file, exercise)) return false;
      const auto like = [&](const Exercise& other) { return resembles(file, other); };
      return answers_.contains(exercise.file()) || defines_any(file) ||
             std::ranges::any_of(catalog_.exercises, like);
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
      for (const Upload& upload : student_.uploads) uploads.push_back({upload.name, upload.path});
      notes.push_back("handed in more than once: " + listing(uploads));
    }
    if (!student_.namesake.empty())
      notes.push_back("may be the same person as " + student_.namesake);
    if (!recognised_) return;
    for (const std::string& damage : submission_.damage() | std::views::take(3)) {
      notes.push_back(damage);
    }
    if (!strays_.empty()) notes.push_back("not graded: " + listing(strays_));
  }

  const tool::Catalog& catalog_;
  const Student& student_;
  Submission submission_;
  std::map<Path, Definitions> defined_;
  std::map<std::string, File> chosen_;  // by exercise
  std::set<Path> considered_;           // as the answer to some exercise
  sys::ScratchFolder trial_;
  Answers answers_;
  std::vector<File> strays_;
  bool recognised_ = false;
  Intake intake_;
};

}  // namespace

std::map<std::string, std::string> chosen_names(const ChosenFiles& chosen) {
  std::map<std::string, std::string> names;
  for (const auto& [exercise, file] : chosen) names[exercise] = file.name;
  return names;
}

Intake take_answers(const tool::Catalog& catalog, const Student& student, const Path& folder,
                    const ChosenFiles& chosen) {
  return Sorter(catalog, student, chosen).sort_into(folder);
}

}  // namespace classes
